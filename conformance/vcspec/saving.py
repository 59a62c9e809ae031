"""Writes the files that a user is left with."""

import os
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from vcspec.errors import InputError


def write_file(path: Path, text: str, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8", errors="backslashreplace") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def save_new(path: Path, text: str) -> Path:
    """Under a numbered name if `path` holds something else, such as a case that was edited."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    for free in chain([path], numbered):
        if not os.path.lexists(free):
            write_file(free, text)
            break
        with suppress(OSError):
            if free.read_bytes() == text.encode():
                break
    return free
