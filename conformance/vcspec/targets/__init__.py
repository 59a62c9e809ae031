"""The things that cases run against."""
