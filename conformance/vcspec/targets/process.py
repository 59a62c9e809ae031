"""A child process that answers each line with a line, and may misbehave in any way."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from vcspec.errors import How
from vcspec.lifeline import Group, ending

MAX_LINE = 16 * 2**20
STDERR_KEPT = 2**21  # Go lists every goroutine, and the one that matters first
EXIT_GRACE = 2.0
STACK_GRACE = 0.5
# A driver that left, or that was stopped from outside, shows nothing about the code under test.
_FROM_OUTSIDE = (1, 2, 9, 15)  # SIGHUP, SIGINT, SIGKILL and SIGTERM; a wrapping shell adds 128
_NO_CRASH = {0, *(-n for n in _FROM_OUTSIDE), *(128 + n for n in _FROM_OUTSIDE)}


class Broken(Exception):
    """The process did not give the one line that was due."""

    def __init__(self, cause: str, received: bytes = b"", how: How | None = None) -> None:
        super().__init__(cause)
        self.received, self.how = received, how


class LineProcess:
    def __init__(self, command: Sequence[str], timeout: float, env: Mapping[str, str]) -> None:
        self.timeout = timeout
        self._stderr = b""
        self._unread = self._unsent = self._unasked = b""
        self._owed = 1  # lines: its greeting, and one for each that it is sent
        self._process = process = Group(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**os.environ, **env},
        )
        assert process.stdin and process.stdout and process.stderr  # noqa: PT018
        self._pipes = (process.stdin, process.stdout, process.stderr)
        self._in, self._out, self._err = (pipe.fileno() for pipe in self._pipes)
        self._selector = selectors.DefaultSelector()
        for descriptor in (self._in, self._out, self._err):
            os.set_blocking(descriptor, False)
        self._selector.register(self._out, selectors.EVENT_READ)
        self._selector.register(self._err, selectors.EVENT_READ)

    def tell(self, requests: bytes) -> None:
        """Sends any number of lines, as far as it takes them now."""
        self._unasked = self._unasked or (b"" if self._owed else self._unread)
        self._unsent = self._write(self._unsent + requests)
        self._owed += requests.count(b"\n")

    def reply(self) -> bytes:
        """The next line that it owes."""
        if self._unasked:
            raise Broken("wrote more than one line in reply", self._unasked)
        self._owed -= 1
        return self.read()

    def read(self) -> bytes:
        """The next line, whether or not it was asked for."""
        if b"\n" not in self._unread:
            self._unread = self._read_on()
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _read_on(self) -> bytes:
        """Until there is a whole line."""
        deadline = time.monotonic() + self.timeout
        received = bytearray(self._unread)
        while True:
            self._unsent = self._write(self._unsent)
            left = deadline - time.monotonic()
            if left <= 0:
                self._ask_for_stacks()
                raise Broken(f"gave no reply within {self.timeout:g} s", bytes(received), "hang")
            exited = self._process.poll() is not None
            ready = self._selector.select(min(left, 0.01 if self._unsent else 0.5))
            if exited and not ready:  # something that it started still holds its stdout open
                raise self._ending(bytes(received))
            for key, _ in ready:
                chunk = os.read(key.fd, 2**16)
                if key.fd == self._err:
                    self._keep_stderr(chunk)
                    continue
                if not chunk:
                    raise self._ending(bytes(received))
                received += chunk
                if b"\n" in chunk:
                    return bytes(received)
                if len(received) > MAX_LINE:
                    raise Broken(f"wrote a line of over {MAX_LINE // 2**20} MiB", bytes(received))

    def _ask_for_stacks(self) -> None:
        """A Go program prints them on SIGQUIT. The first fill of the pipe has the one that runs."""
        self._process.send_signal(signal.SIGQUIT)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(STACK_GRACE)

    def _write(self, request: bytes) -> bytes:
        try:
            return request[os.write(self._in, request) :] if request else request
        except BlockingIOError:
            return request
        except BrokenPipeError:
            return b""  # the end of its stdout will tell how it ended

    def _keep_stderr(self, chunk: bytes) -> None:
        if not chunk:
            self._selector.unregister(self._err)
        self._stderr = (self._stderr + chunk)[-STDERR_KEPT:]

    def _ending(self, received: bytes) -> Broken:
        try:
            status = self._process.wait(EXIT_GRACE)
        except subprocess.TimeoutExpired:
            return Broken("closed its stdout", received)
        return Broken(ending(status), received, None if status in _NO_CRASH else "crash")

    def end(self, patient: bool) -> str:
        """Ends it and all that it started, and returns the end of its stderr."""
        self._pipes[0].close()
        try:
            if patient:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(EXIT_GRACE)
        finally:
            self._process.end()
        with suppress(BlockingIOError):
            self._stderr = (self._stderr + os.read(self._err, 2**20))[-STDERR_KEPT:]
        self._selector.close()
        for pipe in self._pipes:
            pipe.close()
        return self._stderr.decode(errors="replace")
