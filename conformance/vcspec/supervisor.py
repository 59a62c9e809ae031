"""Keeps a user's class from choosing the exit status of the process that runs it.

The program goes on in a child, where pdb and coverage work as ever. The parent only waits.
"""

import mmap
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress

from vcspec.errors import TargetError
from vcspec.lifeline import end_with_parent, ending

_NO_VERDICT = 255


def supervise() -> Callable[[int], None]:
    """Returns, in the child, the function to give the exit status to once that is known."""
    verdict = mmap.mmap(-1, 1)  # shared with the child
    verdict[0] = _NO_VERDICT

    def conclude(status: int) -> None:
        verdict[0] = status

    # A fork would lose the other threads: those of a debugger, or of a worker of xdist.
    if not hasattr(os, "fork") or len(sys._current_frames()) > 1:
        return conclude
    life, held_open = os.pipe()
    heard, echo = os.pipe()
    if child := os.fork():
        status = _wait(child, heard)
        if status >= 0 and verdict[0] != _NO_VERDICT:
            os._exit(status or verdict[0])
        message = f"the process that runs your class {ending(status)} before vcspec had finished"
        with suppress(OSError):
            os.write(2, f"vcspec: {message}, so there is no verdict\n".encode())
        os._exit(TargetError.exit_code)
    os.close(held_open)
    end_with_parent(life)
    os.set_blocking(echo, False)
    signal.set_wakeup_fd(echo, warn_on_full_buffer=False)
    return conclude


def _wait(child: int, heard: int) -> int:
    """Passes signals on. The child writes the number of each that it gets to `heard`."""
    received = set()

    def relay(number: int, _: object) -> None:
        received.add(number)
        time.sleep(0.1)  # Ctrl-C reaches both of us, and a second one would cut its clean-up short
        with suppress(BlockingIOError):
            if number in os.read(heard, 2**16):
                return
        with suppress(ProcessLookupError):
            os.kill(child, number)

    os.set_blocking(heard, False)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, relay)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if -status in received:
        signal.signal(-status, signal.SIG_DFL)
        signal.raise_signal(-status)
    return status
