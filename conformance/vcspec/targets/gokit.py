"""The Go kit and a driver, copied into someone's own module."""

import hashlib
import re
import shutil
from functools import cache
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
_OURS = "// Written by vcspec kit"
_RETIRED = [Path("scheduler_cluster.go")]  # written before files had a stamp


@cache
def stamp() -> str:
    """The digest tells apart the kits of two installs that have one version."""
    digest = hashlib.sha256()
    for source in sorted(_sources("volcano").values()):
        digest.update(source.read_bytes())
    return f"{version('vcspec')} ({digest.hexdigest()[:8]})"


def write(folder: Path, like: str) -> str:
    """Returns the driver's import path."""
    if folder.exists():
        raise InputError(f"{folder}: exists already; name a new folder, or renew it with --update")
    package = _import_path(folder.resolve())
    try:
        _copy(_sources(like) | (_WORKFLOW if like == "volcano" else {}), folder, package)
    except InputError:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return package


def update(folder: Path) -> None:
    """Leaves main.go and the user's own files alone, and brings back no removed subject."""
    if not (folder / MAIN).is_file() or not (folder / "kit").is_dir():
        raise InputError(f"{folder}: has no main.go and kit/, so there is no kit to update")
    like = "kubernetes-1.34" if (folder / _UPSTREAM).is_dir() else "volcano"
    sources = {
        path: source
        for path, source in _sources(like).items()
        if path != MAIN and (path.parent.name or (folder / _subject_file(path)).exists())
    }
    stamped = (path for path in folder.rglob("*.go") if _OURS.encode() in path.read_bytes()[:400])
    old = {*stamped, *(folder / path for path in _RETIRED)} - {folder / MAIN}
    _copy(sources, folder, _import_path(folder.resolve()))
    for path in old - {folder / path for path in sources}:
        path.unlink(missing_ok=True)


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


def _copy(sources: dict[Path, Path], folder: Path, package: str) -> None:
    try:
        for place, source in sources.items():
            yours = place == MAIN or place in _WORKFLOW
            fate = "It is yours to edit." if yours else "--update replaces it."
            text = source.read_text(encoding="utf-8").replace('"vcspec/kit', f'"{package}/kit')
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            header = f"{_LICENCE}//\n{_OURS} {stamp()}. {fate}\n\n"
            if place in _WORKFLOW:
                header = re.sub("(?m)^//", "#", header)
            (folder / place).write_text(header + text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None


def _import_path(folder: Path) -> str:
    for root in folder.parents:
        if (root / "go.mod").is_file():
            lines = (root / "go.mod").read_text(encoding="utf-8", errors="replace").splitlines()
            for words in map(str.split, lines):
                if words[:1] == ["module"] and words[1:]:
                    return f"{words[1].strip(chr(34))}/{folder.relative_to(root).as_posix()}"
    raise InputError(f"{folder}: not inside a Go module; no go.mod above it names one")
