"""What the benchmarks share."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

VCSPEC = (sys.executable, "-m", "vcspec")
RSS_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss, in bytes


def seconds_of(command: Sequence[str | Path], folder: Path | None = None) -> float:
    """Wall time of a whole process. One that fails has no time worth reporting."""
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        words = " ".join(map(str, command))
        sys.exit(f"{words} exited {done.returncode}:\n{(done.stdout + done.stderr)[-3000:]}")
    return time.perf_counter() - started


def megabytes_of(command: Sequence[str]) -> float:
    """The peak of a whole process, or of the largest that it started."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} exited {process.returncode}")
    return usage.ru_maxrss * RSS_UNIT / 1e6


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_UNIT / 1e6


def conclude(goals: dict[str, bool]) -> NoReturn:
    for goal, met in goals.items():
        print(f"{'met   ' if met else 'MISSED'} {goal}")
    sys.exit(not all(goals.values()))
