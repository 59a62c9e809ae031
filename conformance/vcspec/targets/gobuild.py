"""Builds the drivers for real Go code on first use, and caches them."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Sequence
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
    executable = cache_folder() / f"{name}-{_fingerprint(module, flags)}"
    if executable.exists():
        return executable
    try:
        executable.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(executable.parent / f"{name}.lock"):
            if not executable.exists():
                partial = executable.parent / f"{name}.partial"
                _build(module, flags, partial)
                partial.replace(executable)
    except OSError as error:
        raise TargetError(
            f"cannot build into {executable.parent}: {error.strerror}; set VCSPEC_CACHE"
        ) from None
    return executable


def _fingerprint(module: Path, flags: Sequence[str]) -> str:
    digest = hashlib.sha256(repr(list(flags)).encode())
    for path in sorted([*(GO / "kit").rglob("*"), *module.rglob("*")]):
        if path.suffix in (".go", ".mod", ".sum") and not path.name.endswith("_test.go"):
            digest.update(path.relative_to(GO).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _build(module: Path, flags: Sequence[str], output: Path) -> None:
    wanted = re.findall(r"^go (\d+\.\d+)", (module / "go.mod").read_text(), re.MULTILINE)[0]
    go = shutil.which("go")
    if go is None:
        raise TargetError(
            f"the target {module.name} runs real Go code, and there is no 'go' on PATH.\n"
            f"Install Go {wanted} or later: see https://go.dev/doc/install, or conda-forge's 'go'."
        )
    _say(f"Building the {module.name} driver. That takes a few minutes, and is done once.")
    started = shown = time.monotonic()
    tail: deque[str] = deque(maxlen=20)
    command = [go, "build", "-v", "-trimpath", "-buildvcs=false", *flags, "-o", str(output), "."]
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
            f"the {module.name} driver did not build (it needs Go {wanted} or later):\n  "
            + "\n  ".join(tail)
        )


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
