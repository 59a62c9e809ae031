"""Talking to an API server: requests, watches, and its clock."""
