"""The scheduler around the queue."""
