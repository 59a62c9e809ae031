import signal

import pytest

# Otherwise an assertion that fails in one of these helpers shows no values.
pytest.register_assert_rewrite("commandline", "faults.patching", "live_support")

# A shell has a job in the background ignore SIGINT, and every process that a test starts would
# inherit that. With a handler here, they start with the default.
signal.signal(signal.SIGINT, signal.default_int_handler)
