"""Performs the steps of a case on a cluster, in real time."""
