"""A cluster that someone else has."""
