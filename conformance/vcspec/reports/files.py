"""Report files. An old one never outlasts a new run, and none takes the place of an input."""

import os
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Generic, TypeVar

from vcspec import yamlfile
from vcspec.errors import InputError
from vcspec.saving import write_file

Found = TypeVar("Found")

_REPORT_STARTS = (b'{\n  "format_version"', b"<?xml", b"<!doctype html>")
_INPUT_SUFFIXES = (".yaml", ".yml", ".py")
_INPUT_KEYS = {"apiVersion", "steps", "known_failures", "accept", "like"}


def remove_old(words: Sequence[str], option: str) -> None:
    """Works on the bare command line, which may yet turn out to be wrong."""
    values, others = [], []
    for before, word in pairwise(["", *words]):
        if before == option or word.startswith(f"{option}="):
            values.append(word.removeprefix(f"{option}="))
        else:
            others.append(word)
    refused = None
    for value in values:
        _, colon, file = value.partition(":")
        path = Path(file if colon else value)
        remove_if_report(path)
        if not (colon and os.path.isfile(path)):
            continue
        if _is_input(path, others):
            refused = f"{option} {value}: that would overwrite an input; name another file"
        else:
            _remove(path)
    if refused:
        raise InputError(refused)


def remove_if_report(path: Path) -> None:
    start = b""
    if os.path.isfile(path):
        with suppress(OSError), path.open("rb") as file:
            start = file.read(32)
    if start.startswith(_REPORT_STARTS):
        _remove(path)


def _is_input(path: Path, words: Sequence[str]) -> bool:
    """Cases name manifests, and modules import others, so what a file holds counts too."""
    real = path.resolve()
    if real.suffix.lower() in _INPUT_SUFFIXES:
        return True
    for named in filter(os.path.exists, _names_in(words)):
        in_folder = real.suffix.lower() == ".json" and real.is_relative_to(Path(named).resolve())
        if in_folder or path.samefile(named):
            return True
    with suppress(InputError):
        return any(isinstance(d, dict) and _INPUT_KEYS & d.keys() for d in yamlfile.read(path))
    return False


def _names_in(words: Sequence[str]) -> Iterator[str]:
    """Whatever could be a path: in `--set=a=FILE`, `FILE::NAME` and `exec:sh FILE` too."""
    for word in words:
        yield word.partition("::")[0]
        yield from (word[index + 1 :] for index, sign in enumerate(word) if sign == "=")
        with suppress(ValueError):
            yield from _names_in(shlex.split(word.partition("exec:")[2]))


def _remove(path: Path) -> None:
    with suppress(OSError):
        if not path.is_symlink():  # /dev/stdout is one
            path.unlink()
            return
    write_file(path, "")


class Reports(Generic[Found]):
    """The files that `--report` asked for."""

    def __init__(self, given: Sequence[str], formats: Mapping[str, Callable[[Found], str]]) -> None:
        """Fails before the run, not after it, on a file that cannot be written."""
        self._formats = formats
        self.wanted: list[tuple[str, Path]] = []
        taken: dict[Path, str] = {}
        for argument in given:
            name, _, file = argument.partition(":")
            if name not in formats or not file:
                raise InputError(
                    f"--report {argument}: write FORMAT:FILE, with one of {', '.join(formats)}"
                )
            path = Path(file)
            if not os.path.lexists(path):
                write_file(path, "")
                path.unlink()
                if taken.setdefault(path.resolve(), name) != name:
                    raise InputError(f"--report {argument}: another report goes to that file")
            elif not path.is_fifo():  # whose reader would take the probe for the report
                write_file(path, "", "a")
            self.wanted.append((name, path.absolute()))

    def write(self, found: Found) -> list[str]:
        """Writes all that it can, and says why it could not write the others."""
        causes = []
        for name, path in self.wanted:
            try:
                write_file(path, self._formats[name](found))
            except InputError as error:
                causes.append(str(error))
                if os.path.isfile(path):  # half a report could read as a pass
                    with suppress(InputError):
                        _remove(path)
        return causes
