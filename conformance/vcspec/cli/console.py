"""Colour and progress, for a person at a terminal and nobody else."""

import os
import re
import sys
import time

import click

_COLOURS = {
    r"^(FAILED|ERROR|PROBLEM|DIVERGED|UNACCEPTED)\b|(does not conform|could not be run)$": "red",
    r"^(KNOWN|ACCEPTED)\b": "yellow",
    r"\bconforms$": "green",
}


def show(text: str) -> None:
    if not os.environ.get("NO_COLOR"):
        for pattern, colour in _COLOURS.items():
            text = re.sub(pattern, click.style(r"\g<0>", fg=colour), text, flags=re.MULTILINE)
    click.echo(text)


class Progress:
    """One line on stderr that rewrites itself. Silent in CI and in pipes."""

    def __init__(self) -> None:
        self._stream = sys.stderr
        self._on = self._stream.isatty() and not os.environ.get("CI")
        self._shown_at = time.monotonic()

    def __enter__(self) -> "Progress":
        return self

    def __call__(self, status: str) -> None:
        if time.monotonic() - self._shown_at > 0.2:
            self._shown_at = time.monotonic()
            self._write(status)

    def __exit__(self, *_: object) -> None:
        self._write("")

    def _write(self, status: str) -> None:
        if self._on:
            self._stream.write(f"\r{status[:78]:78}\r")
            self._stream.flush()
