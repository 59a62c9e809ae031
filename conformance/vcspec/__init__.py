"""The conformance suite for Volcano's Job TTL collector and scheduling queue."""
