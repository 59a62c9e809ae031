"""The standard streams: colour and progress for a person, and no verdict lost to a bad one."""

import io
import os
import re
import sys
import time
from contextlib import AbstractContextManager, suppress
from typing import Any

import click

from vcspec.errors import InputError
from vcspec.text import one_line, printable

_COLOURS = {
    r"^(BROKEN|FAILED|ERROR|PROBLEM|UNACCEPTED)\b": "red",
    r"(does not conform|could not be run)$": "red",
    r"^(KNOWN|ACCEPTED|PARTIAL)\b|\b(partial|no new failures)$": "yellow",
    r"\bconforms$": "green",
}


class _Lossy(io.FileIO):
    """For stderr, which has nowhere to report that it cannot be written."""

    def write(self, data: Any, /) -> int:
        with suppress(OSError):
            return super().write(data)
        return len(data)


def prepare() -> None:
    """A closed stream becomes an empty one, and what a stream cannot encode is escaped."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
            os.set_inheritable(getattr(sys, name).fileno(), True)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.__stderr__ and sys.stderr is sys.__stderr__:
        lossy = _Lossy(sys.stderr.fileno(), "w", closefd=False)
        sys.stderr = io.TextIOWrapper(
            lossy, sys.stderr.encoding, "backslashreplace", write_through=True
        )


def show(text: str) -> None:
    """For words about a verdict, which stands whether or not they can be read."""
    if not os.environ.get("NO_COLOR"):
        for pattern, colour in _COLOURS.items():
            text = re.sub(pattern, click.style(r"\g<0>", fg=colour), text, flags=re.MULTILINE)
    try:
        output(text)
    except InputError as error:
        complain(str(error))


def output(text: str) -> None:
    """For what a command is there to print. Only its reader may cut it short."""
    try:
        click.echo(text)
    except OSError as error:
        # Python would try again as it exits, and put its own status in place of ours.
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"stdout cannot be written: {error.strerror}") from None


def complain(text: str) -> None:
    click.echo(f"vcspec: {printable(text)}", err=True)


class Progress(AbstractContextManager["Progress"]):
    """One line on stderr that rewrites itself. Silent in CI and in pipes, unless it is `logged`:
    it is then a new line each minute."""

    def __init__(self, logged: bool = False) -> None:
        self._stream, self._logged = sys.stderr, logged
        self._in_place = self._stream.isatty() and not os.environ.get("CI")
        self._shown_at = time.monotonic()

    def __call__(self, status: str) -> None:
        if time.monotonic() - self._shown_at > (0.2 if self._in_place else 60):
            self._shown_at = time.monotonic()
            self._write(one_line(status))

    def __exit__(self, *_: object) -> None:
        self._write("")

    def _write(self, status: str) -> None:
        if self._in_place:
            print(f"\r{status[:78]:78}", end="\r", file=self._stream, flush=True)
        elif status and self._logged:
            print(status, file=self._stream, flush=True)
