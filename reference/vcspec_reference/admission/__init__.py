"""Admission of Jobs."""
