"""Ends processes when their parent ends, even of SIGKILL.

A shell waits for the end of a pipe that the parent holds open. A thread would not do: the code
under test may keep the interpreter's lock, and a driver is not our program.
"""

import multiprocessing
import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_END_GROUP = 'read -r leader && { read -r _; kill -s KILL -- "-$leader"; }'
# It gives up once its other pipe ends, since the process id may then become another's.
_END_CALLER = '{ read -r _ <&1; kill -s KILL 0; } & read -r _; kill -s KILL "$PPID"'


def end_with_parent(parents_pipe: int | None = None) -> None:
    """For a forked process, as it starts. One of multiprocessing's has the pipe already."""
    if parents_pipe is None:
        parent = multiprocessing.parent_process()
        assert parent
        parents_pipe = parent.sentinel
    own_pipe, _held_open = os.pipe()
    _watch(_END_CALLER, parents_pipe, own_pipe).returncode = 0  # it outlives us: no use in waiting


class Group(subprocess.Popen[bytes]):
    """A command in a session of its own, so that whatever it starts can be ended with it."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._watcher = _watch(_END_GROUP, subprocess.PIPE, subprocess.DEVNULL)
        assert self._watcher.stdin
        pipe = self._watcher.stdin.fileno()

        def sign_in() -> None:
            """The child does it, since we may be stopped before we learn its id."""
            os.write(pipe, b"%d\n" % os.getpid())

        try:
            super().__init__(command, start_new_session=True, preexec_fn=sign_in, **options)
        except BaseException:
            self._watcher.communicate()
            raise

    def end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._watcher.kill()
        self._watcher.communicate()
        self.wait()

    def __exit__(self, *error: Any) -> None:
        self.end()
        super().__exit__(*error)


def ending(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"


def _watch(script: str, stdin: int, stdout: int) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        ["/bin/sh", "-c", script],
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # out of reach of a signal to our whole group
    )
