"""The rules of the collector."""
