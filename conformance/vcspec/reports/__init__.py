"""Runs and comparisons, written out for people and programs."""
