"""The TTL collector."""
