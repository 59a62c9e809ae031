import signal

# A shell has a job in the background ignore SIGINT, and every process that a test starts would
# inherit that. With a handler here, they start with the default.
signal.signal(signal.SIGINT, signal.default_int_handler)
