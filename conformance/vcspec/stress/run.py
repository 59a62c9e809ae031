"""Runs a driver's stress command and gathers what it finds."""

import os
import re
import shlex
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from vcspec.errors import InputError, TargetError, suggestion
from vcspec.lifeline import Group, ending
from vcspec.runner.results import TargetRecord
from vcspec.stress.results import Progress, StressRun, Work
from vcspec.targets import gobuild
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target

_RACE_REPORT = re.compile(r"^WARNING: DATA RACE\n(.*?)^=+$", re.MULTILINE | re.DOTALL)
_CRASH = re.compile(r"^(panic: |fatal error: |SIGQUIT).*", re.MULTILINE | re.DOTALL)
_SHOWN = 20_000  # characters of a crash: room for the stacks of every worker
_POLL = 0.05


@dataclass(frozen=True, kw_only=True)
class StressOptions:
    target: str
    rounds: int
    seed: int
    race: bool
    timeout: float


def run_stress(options: StressOptions, on_work: Callable[[Work], None]) -> StressRun:
    """Raises InputError. A driver that cannot be run is recorded, with the findings so far."""
    run = StressRun(target=TargetRecord(name=options.target, version="unknown"), seed=options.seed)
    with tempfile.TemporaryDirectory(prefix="vcspec-") as folder:
        log = Path(folder) / "stderr"
        log.touch()
        try:
            driver = _driver(options)
            with open_target(TargetSpec(driver, timeout=options.timeout)) as target:
                run.target = TargetRecord.of(target.info)
            _follow(driver, options, log, run, on_work)
        except TargetError as error:
            run.error = f"{error}\n{_last_words(log)}".strip()
        except KeyboardInterrupt:
            run.error = "interrupted"
        reports = iter(_RACE_REPORT.findall(log.read_text(errors="replace")))
    for finding in run.findings:
        if finding.kind == "data-race":
            finding.found = next(reports, "the race detector's report is missing").strip()
    if not run.error and not run.exit_code and not (run.work.attempts and run.work.overlaps):
        run.error = "no calls raced over a pod, so nothing was verified; raise --rounds"
    return run


def _driver(options: StressOptions) -> str:
    """The target, as `exec:COMMAND`."""
    name, known = options.target, gobuild.go_targets()
    if name in known:
        return "exec:" + shlex.quote(str(gobuild.driver(name, ["-race"] if options.race else [])))
    if name.startswith("exec:"):
        return name
    raise InputError(
        f"cannot stress '{name}': that takes one of {', '.join(known)}, or exec:COMMAND with a"
        f" driver built on the Go kit{suggestion(name, known)}"
    )


def _follow(
    driver: str, options: StressOptions, log: Path, run: StressRun, on_work: Callable[[Work], None]
) -> None:
    command = shlex.split(driver.removeprefix("exec:"))
    command += ["stress", f"-rounds={options.rounds}", f"-seed={options.seed}"]
    with closing(_output(command, log, options.timeout)) as output:
        for line in output:
            try:
                run.take(Progress.model_validate_json(line))
            except ValidationError:
                raise TargetError(
                    "the driver has no stress command that this vcspec can read; see"
                    f" docs/stress.md\n  reply     {line[:600].decode(errors='replace').strip()}"
                ) from None
            if options.race and not run.race_detector:
                raise InputError(f"--race: build the driver of {driver} with 'go build -race'")
            on_work(run.work)
    if run.work.rounds != options.rounds:
        raise TargetError(f"the driver ended after {run.work.rounds} of {options.rounds} rounds")


def _output(command: Sequence[str], log: Path, timeout: float) -> Generator[bytes, None, None]:
    """The lines of a process. It writes to files, so it never waits for this one to read."""
    # The user's own GORACE could send the reports elsewhere, or stop at the first.
    env = {**os.environ, "GORACE": "exitcode=0 atexit_sleep_ms=0"}
    path, line, heard = log.with_name("stdout"), b"", time.monotonic()
    with path.open("wb") as stdout, log.open("wb") as stderr, path.open("rb") as file:
        process = Group(command, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, env=env)
        try:
            while True:
                status = process.poll()
                line += file.readline()
                if line.endswith(b"\n"):
                    yield line
                    line, heard = b"", time.monotonic()
                elif status == 0:
                    return
                elif status is not None:
                    raise TargetError(f"the driver's stress command {ending(status)}")
                elif time.monotonic() - heard > timeout:
                    process.send_signal(signal.SIGQUIT)  # on which Go prints its stacks
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(2)
                    raise TargetError(
                        f"the driver made no progress for {timeout:g} s: a deadlock,"
                        " or a machine that needs a longer --timeout"
                    )
                else:
                    time.sleep(_POLL)
        finally:
            process.end()


def _last_words(log: Path) -> str:
    """Go gives the cause of a crash first, and then the stacks: those in the bubble matter."""
    text = log.read_text(errors="replace")
    crash = _CRASH.search(text)
    if not crash:
        return text[-2000:]
    cause, *stacks = crash[0].split("\n\n")
    return "\n\n".join([cause, *([s for s in stacks if "synctest bubble" in s] or stacks)])[:_SHOWN]
