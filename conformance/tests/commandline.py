"""Runs vcspec as a user would, for the tests that need a process of its own."""

import json
import os
import shlex
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

VCSPEC = [sys.executable, "-m", "vcspec"]
SERVE = "exec:" + shlex.join([*VCSPEC, "serve"])

PASSES = "title: Added\ncovers: [QUEUE-ADD]\nsteps:\n  - add: web\n  - expect: {active: [web]}\n"
FAILS = PASSES.replace("active", "backoff")


@dataclass
class Ran:
    status: int
    output: str
    report: dict | None

    @property
    def outcomes(self):
        return {case["id"]: case["outcome"] for case in self.report["cases"]}


def start(folder, *arguments, env=None):
    return subprocess.Popen(
        [*VCSPEC, "run", *arguments, "--report", "json:report.json"],
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )


def finish(folder, process, timeout=120):
    try:
        output, _ = process.communicate(timeout=timeout)
    finally:
        process.kill()
    assert "Traceback" not in output
    report = Path(folder, "report.json")
    return Ran(
        process.returncode, output, json.loads(report.read_text()) if report.exists() else None
    )


def run(folder, *arguments, env=None, timeout=120):
    return finish(folder, start(folder, *arguments, env=env), timeout)


def write_cases(folder, **cases):
    (folder / "cases").mkdir(exist_ok=True)
    for name, text in cases.items():
        (folder / "cases" / f"{name}.yaml").write_text(text)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def is_running(pid):
    """A zombie has ended, although nobody has collected it yet."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")
