"""A kind cluster of our own."""
