"""Admission on a cluster."""
