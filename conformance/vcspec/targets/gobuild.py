"""Builds real Go code on first use, and caches it: the drivers, and their modules' tools."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import platformdirs
from filelock import FileLock

from vcspec.errors import TargetError
from vcspec.resources import GO
from vcspec.text import printable

DRIVERS = GO / "drivers"
_PROGRESS_EVERY = 10  # seconds


def go_targets() -> list[str]:
    return sorted(module.parent.name for module in DRIVERS.glob("*/go.mod"))


def cache_folder() -> Path:
    return Path(os.environ.get("VCSPEC_CACHE") or platformdirs.user_cache_dir("vcspec")).absolute()


def driver(name: str, flags: Sequence[str] = ()) -> Path:
    """The executable of a Go target, built with these extra `go build` flags."""
    module = DRIVERS / name
    fingerprint = _fingerprint([*(GO / "kit").rglob("*"), *module.rglob("*")], flags)
    return _cached(
        name, fingerprint, lambda output: _build(module, "driver", [*flags, "-o", str(output), "."])
    )


def tools(name: str) -> Path:
    """A folder with the programs that a Go target's module lists as `tool` dependencies."""
    module = DRIVERS / name
    return _cached(
        f"{name}-tools",
        _fingerprint([module / "go.mod", module / "go.sum"], ()),
        lambda output: _build(module, "programs", ["-o", f"{output}/", "tool"]),
    )


def dependency_folder(name: str, dependency: str) -> Path:
    """Where Go keeps a module that a Go target requires."""
    module = DRIVERS / name
    done = subprocess.run(
        [_go(module), "mod", "download", "-json", dependency],
        cwd=module,
        env={**os.environ, "GOWORK": "off"},
        capture_output=True,
        errors="replace",
    )
    if done.returncode:
        raise TargetError(f"Go cannot get {dependency}: {(done.stderr or done.stdout).strip()}")
    return Path(json.loads(done.stdout)["Dir"])


def _cached(name: str, fingerprint: str, build: Callable[[Path], None]) -> Path:
    built = cache_folder() / f"{name}-{fingerprint}"
    if built.exists():
        return built
    try:
        built.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(built.parent / f"{name}.lock"):
            if not built.exists():
                partial = built.parent / f"{name}.partial"
                build(partial)
                partial.replace(built)
    except OSError as error:
        raise TargetError(
            f"cannot build into {built.parent}: {error.strerror}; set VCSPEC_CACHE"
        ) from None
    return built


def _fingerprint(sources: Iterable[Path], flags: Sequence[str]) -> str:
    digest = hashlib.sha256(repr(list(flags)).encode())
    for path in sorted(sources):
        if path.suffix in (".go", ".mod", ".sum") and not path.name.endswith("_test.go"):
            digest.update(path.relative_to(GO).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _go_version(module: Path) -> str:
    return str(re.findall(r"^go (\d+\.\d+)", (module / "go.mod").read_text(), re.MULTILINE)[0])


def _go(module: Path) -> str:
    go = shutil.which("go")
    if go is None:
        raise TargetError(
            f"the target {module.name} runs real Go code, and there is no 'go' on PATH.\n"
            f"Install Go {_go_version(module)} or later: see https://go.dev/doc/install, or "
            "conda-forge's 'go'."
        )
    return go


def _build(module: Path, what: str, arguments: Sequence[str]) -> None:
    command = [_go(module), "build", "-v", "-trimpath", "-buildvcs=false", *arguments]
    _say(f"Building the {module.name} {what}. That takes a few minutes, and is done once.")
    started = shown = time.monotonic()
    tail: deque[str] = deque(maxlen=20)
    with subprocess.Popen(
        command,
        cwd=module,
        env={**os.environ, "GOWORK": "off"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as build:
        try:
            for count, line in enumerate(build.stdout or (), 1):
                tail.append(line.rstrip())
                if time.monotonic() - shown > _PROGRESS_EVERY:
                    shown = time.monotonic()
                    _say(f"  {shown - started:4.0f} s, {count} modules and packages: {tail[-1]}")
        except BaseException:
            build.terminate()
            raise
    if build.returncode:
        raise TargetError(
            f"the {module.name} {what} did not build (it needs Go {_go_version(module)} or later):"
            + "\n  "
            + "\n  ".join(tail)
        )


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
