"""The collector on a cluster."""
