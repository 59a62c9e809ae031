"""The Go kit and a driver, copied into someone's own module."""

import hashlib
import re
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from vcspec.errors import InputError
from vcspec.resources import FIXTURES, GO
from vcspec.targets.gobuild import DRIVERS

MAIN = Path("main.go")
_UPSTREAM = Path("kit/upstream")
_WORKFLOW = {Path("upgrade-gate.yml"): FIXTURES / "workflows" / "upgrade-gate.yml"}
_LICENCE = """\
// Copyright The vcspec Authors.
// Licensed under the Apache License, Version 2.0: http://www.apache.org/licenses/LICENSE-2.0
// SPDX-License-Identifier: Apache-2.0
"""
_STAMP = re.compile(rb"(?<=Written by vcspec kit )\S+ \((\w+)\)")
# The files of this release carry no digest of their own.
_RELEASED = FIXTURES / "kit-0.1.0.digests"


def write(folder: Path, like: str) -> str:
    """Returns the driver's import path."""
    if folder.exists():
        raise InputError(f"{folder}: exists already; name a new folder, or renew it with --update")
    package = _import_path(folder.resolve())
    try:
        for place, source in (_sources(like) | (_WORKFLOW if like == "volcano" else {})).items():
            _save(folder / place, _render(place, source, package))
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    return package


def update(folder: Path) -> Iterator[str]:
    """Says what it does, file by file. It replaces or deletes only what vcspec wrote."""
    if not (folder / MAIN).is_file() or not (folder / "kit").is_dir():
        raise InputError(f"{folder}: has no main.go and kit/, so there is no kit to update")
    package = _import_path(folder.resolve())
    sources = _sources("kubernetes-1.34" if (folder / _UPSTREAM).is_dir() else "volcano")
    present = {path.relative_to(folder) for path in folder.rglob("*.go") if path.is_file()}
    try:
        for place in sorted({*present, *sources} - {MAIN}):
            path = folder / place
            if place in sources and (place.parent.name or (folder / _subject_file(place)).exists()):
                yield from _renew(path, place, _render(place, sources[place], package), package)
            elif place in present and _is_unedited(path, place, package):
                path.unlink()
                yield f"removed  {path}"
            elif place in present and _STAMP.search(path.read_bytes()):
                yield f"kept     {path}: it is yours, and no part of the new kit"
    except OSError as error:
        raise InputError(f"{error.filename or folder}: not updated: {error.strerror}") from None


def _renew(path: Path, place: Path, text: bytes, package: str) -> Iterator[str]:
    old = path.read_bytes() if path.exists() else b""
    if _stamped_digest(old) == _stamped_digest(text):
        if not _is_unedited(path, place, package):
            yield f"kept     {path}: you have edited it, and the kit has nothing newer"
    elif path.exists() and not _is_unedited(path, place, package):
        yield f"kept     {path}: it has your changes; merge them with {path.name}.new"
        yield from _renew(path.with_name(f"{path.name}.new"), place, text, package)
    else:
        _save(path, text)
        yield f"{'renewed' if old else 'added':8} {path}"


def _is_unedited(path: Path, place: Path, package: str) -> bool:
    text = path.read_bytes()
    return _digest(text, place, package) in (_stamped_digest(text), *_RELEASED.read_text().split())


def _stamped_digest(text: bytes) -> str | None:
    stamp = _STAMP.search(text)
    return stamp[1].decode() if stamp else None


def _digest(text: bytes, place: Path, package: str) -> str:
    """The same in any module and checkout. A copy under another name is the user's file."""
    text = text.replace(b"\r\n", b"\n").replace(f'"{package}/kit'.encode(), b'"vcspec/kit')
    return hashlib.sha256(bytes(place) + _STAMP.sub(b"", text, count=1)).hexdigest()[:16]


def _subject_file(path: Path) -> str:
    """A driver's `NAME_part.go` belongs to its `NAME.go`."""
    return f"{path.stem.partition('_')[0]}.go"


def _sources(like: str) -> dict[Path, Path]:
    """By their place in the copy."""
    found = {path.relative_to(GO): path for path in (GO / "kit").rglob("*.go")}
    found |= {Path(path.name): path for path in (DRIVERS / like).glob("*.go")}
    return {
        place: source
        for place, source in found.items()
        if not place.name.endswith("_test.go") and (like != "volcano" or place.parent != _UPSTREAM)
    }


def _render(place: Path, source: Path, package: str) -> bytes:
    yours = place == MAIN or place in _WORKFLOW
    fate = "It is yours to edit." if yours else "--update keeps your edits."
    header = f"{_LICENCE}//\n// Written by vcspec kit {version('vcspec')} (DIGEST). {fate}\n\n"
    if place in _WORKFLOW:
        header = re.sub("(?m)^//", "#", header)
    body = source.read_text(encoding="utf-8").replace('"vcspec/kit', f'"{package}/kit')
    text = (header + body).encode()
    return text.replace(b"DIGEST", _digest(text, place, package).encode(), 1)


def _save(path: Path, text: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text)


def _import_path(folder: Path) -> str:
    for root in folder.parents:
        if (root / "go.mod").is_file():
            lines = (root / "go.mod").read_text(encoding="utf-8", errors="replace").splitlines()
            for words in map(str.split, lines):
                if words[:1] == ["module"] and words[1:]:
                    return f"{words[1].strip(chr(34))}/{folder.relative_to(root).as_posix()}"
    raise InputError(f"{folder}: not inside a Go module; no go.mod above it names one")
