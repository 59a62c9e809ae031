"""A control plane of plain processes on loopback."""
