"""Builds real Go code on first use, and caches it: the drivers, and their modules' tools."""

import hashlib
import json
import os
import platform
import re
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from vcspec.errors import TargetError
from vcspec.lifeline import Group
from vcspec.resources import GO
from vcspec.text import say

DRIVERS = GO / "drivers"
_PROGRESS_EVERY = 10  # seconds
_SEAL = ".seal"
# The oldest processors of each kind, which are Go's defaults.
_BASELINE = {"GOAMD64": "v1", "GOARM64": "v8.0", "GOPPC64": "power8", "GORISCV64": "rva20u64"}


def go_targets() -> list[str]:
    return sorted(module.parent.name for module in DRIVERS.glob("*/go.mod"))


def driver(name: str, flags: Sequence[str] = ()) -> Path:
    """The executable of a Go target, built with these extra `go build` flags."""
    module = DRIVERS / name
    fingerprint = _fingerprint([*(GO / "kit").rglob("*"), *module.rglob("*")], flags)
    return _cached(module, "driver", fingerprint, [*flags, "."]) / name


def tools(name: str) -> Path:
    """A folder with the programs that a Go target's module lists as `tool` dependencies."""
    module = DRIVERS / name
    fingerprint = _fingerprint([module / "go.mod", module / "go.sum"], ())
    return _cached(module, "programs", fingerprint, ["tool"])


def fork_tool() -> Path:
    return _cached(GO / "fork", "tool", _fingerprint((GO / "fork").iterdir(), ()), ["."]) / "fork"


def dependency_folder(name: str, dependency: str) -> Path:
    """Where Go keeps a module that a Go target requires."""
    return Path(_ask_go(DRIVERS / name, "mod", "download", "-json", dependency)["Dir"])


def _ask_go(module: Path, *arguments: str) -> dict[str, str]:
    with _go(module, arguments, {}, subprocess.PIPE) as go:
        answer, complaint = (output.decode(errors="replace") for output in go.communicate())
    if go.returncode:
        raise TargetError(f"go {' '.join(arguments)}: {(complaint or answer).strip()}")
    return dict(json.loads(answer))


def _cached(module: Path, what: str, fingerprint: str, arguments: Sequence[str]) -> Path:
    """The folder of what `go build` makes of these arguments."""
    cache = Path(os.environ.get("VCSPEC_CACHE") or platformdirs.user_cache_dir("vcspec"))
    built = cache.absolute() / f"{module.name}-{fingerprint}"
    if _is_intact(built):
        return built
    work = built.with_name(f"{module.name}.building")
    try:
        built.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(built.with_name(f"{module.name}.lock")):
            if _is_intact(built):
                return built
            if built.exists():
                say(f"{built} is damaged.")
            for folder in (built, work):
                shutil.rmtree(folder, ignore_errors=True)
            try:
                _build(module, what, arguments, work)
                (work / "bin" / _SEAL).write_bytes(_seal(work / "bin"))
                (work / "bin").replace(built)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise TargetError(
            f"cannot build into {built.parent}: {error.strerror}; set VCSPEC_CACHE"
        ) from None
    return built


def _is_intact(built: Path) -> bool:
    with suppress(OSError):
        return (built / _SEAL).read_bytes() == _seal(built)
    return False


def _seal(built: Path) -> bytes:
    """Shows a program lost, cut short or half written. To read all of it would slow every run."""
    digest = hashlib.sha256()
    for path in sorted(built.glob("[!.]*")):
        with path.open("rb") as program:
            start = program.seek(max(path.stat().st_size - 4096, 0))
            digest.update(f"{path.name} {os.access(path, os.X_OK)} {start}".encode())
            digest.update(program.read())
    return digest.digest()


def _fingerprint(sources: Iterable[Path], flags: Sequence[str]) -> str:
    machine = (sys.platform, platform.machine(), platform.libc_ver())  # a cache may be shared
    digest = hashlib.sha256(repr([machine, *flags]).encode())
    for path in sorted(sources):
        if path.suffix in (".go", ".mod", ".sum") and not path.name.endswith("_test.go"):
            digest.update(path.relative_to(GO).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _go_version(module: Path) -> str:
    return str(re.findall(r"^go (\d+\.\d+)", (module / "go.mod").read_text(), re.MULTILINE)[0])


def _go(module: Path, words: Sequence[str], env: dict[str, str], stderr: int) -> Group:
    go = shutil.which("go")
    if go is None:
        raise TargetError(
            f"{module.name} is Go code, and there is no 'go' on PATH.\n"
            f"Install Go {_go_version(module)} or later: see https://go.dev/doc/install, or "
            "conda-forge's 'go'."
        )
    env = {**os.environ, "GOWORK": "off", **env}
    return Group([go, *words], cwd=module, env=env, stdout=subprocess.PIPE, stderr=stderr)


def _build(module: Path, what: str, arguments: Sequence[str], work: Path) -> None:
    """Into work/bin, and for this machine, whatever the user has told Go to build for."""
    host = _ask_go(module, "env", "-json", "GOHOSTOS", "GOHOSTARCH")
    env = _BASELINE | {"GOOS": host["GOHOSTOS"], "GOARCH": host["GOHOSTARCH"]}
    env["GOTMPDIR"] = str(work)  # a Go that is killed leaves its temporary files
    (work / "bin").mkdir(parents=True)
    output = f"{work}/bin/{'' if what == 'programs' else module.name}"
    command = ["build", "-v", "-trimpath", "-buildvcs=false", "-buildmode=default", "-o", output]
    say(f"Building the {module.name} {what}. That can take minutes, and is done once.")
    started = shown = time.monotonic()
    tail: deque[str] = deque(maxlen=20)
    with _go(module, [*command, *arguments], env, subprocess.STDOUT) as build:
        for count, line in enumerate(build.stdout or (), 1):
            tail.append(line.decode(errors="replace").rstrip())
            if time.monotonic() - shown > _PROGRESS_EVERY:
                shown = time.monotonic()
                say(f"  {shown - started:4.0f} s, {count} modules and packages: {tail[-1]}")
        build.wait()
    if build.returncode:
        raise TargetError(
            f"the {module.name} {what} did not build (it needs Go {_go_version(module)} or later):"
            + "\n  "
            + "\n  ".join(tail)
        )
