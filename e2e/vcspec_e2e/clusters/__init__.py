"""The ways to get a cluster. Each says what it lets us control."""
