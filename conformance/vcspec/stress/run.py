"""Runs a driver's stress command and gathers what it finds."""

import re
from collections.abc import Callable
from contextlib import closing

from pydantic import ValidationError

from vcspec.errors import InputError, TargetError, suggestion
from vcspec.runner.results import TargetRecord
from vcspec.stress.results import Progress, StressRun
from vcspec.targets import gobuild
from vcspec.targets.driver import DriverTarget
from vcspec.targets.process import Broken, LineProcess
from vcspec.targets.registry import driver_command

_RACE_REPORT = re.compile(r"^WARNING: DATA RACE\n(.*?)^=+$", re.MULTILINE | re.DOTALL)
_CRASH = re.compile(r"^(panic: |fatal error: |SIGQUIT).*", re.MULTILINE | re.DOTALL)
_SHOWN = 20_000  # characters of a crash: room for the stacks of every worker
# The user's own could send the reports elsewhere, or stop at the first.
_GORACE = {"GORACE": "exitcode=0 atexit_sleep_ms=0"}


def run_stress(
    name: str, rounds: int, seed: int, race: bool, timeout: float, on_round: Callable[[int], None]
) -> StressRun:
    """Raises InputError. A driver that cannot be run is recorded, with the findings so far."""
    run = StressRun(target=TargetRecord(name=name, version="unknown"), seed=seed)
    process = None
    try:
        if not (command := driver_command(name, ["-race"] if race else [])):
            known = gobuild.go_targets()
            raise InputError(
                f"cannot stress '{name}': that takes one of {', '.join(known)}, or exec:COMMAND"
                f" with a driver built on the Go kit{suggestion(name, known)}"
            )
        with closing(DriverTarget(command, timeout)) as target:
            run.target = TargetRecord.of(target.info)
        command += ["stress", f"-rounds={rounds}", f"-seed={seed}"]
        process = LineProcess(command, timeout, _GORACE)
        while True:  # until it ends, since it may crash after its last round
            run.take(_progress(process.read()))
            if race and not run.race_detector:
                raise InputError(f"--race: build the driver of {name} with 'go build -race'")
            on_round(run.work.rounds)
    except Broken as broken:
        if broken.how or broken.received or run.work.rounds != rounds:
            run.error = f"after {run.work.rounds} of {rounds} rounds, the driver {broken}"
    except TargetError as error:
        run.error = str(error)
    except KeyboardInterrupt:
        run.error = "interrupted"
    finally:
        log = process.end(patient=False) if process else ""
    run.error = run.error and f"{run.error}\n{_last_words(log)}".strip()
    reports = iter(_RACE_REPORT.findall(log))
    for finding in run.findings:
        if finding.kind == "data-race":
            finding.found = next(reports, "the race detector's report is missing").strip()
    if not run.error and not run.exit_code and not (run.work.attempts and run.work.overlaps):
        run.error = "no calls raced over a pod, so nothing was verified; raise --rounds"
    return run


def _progress(line: bytes) -> Progress:
    try:
        return Progress.model_validate_json(line)
    except ValidationError:
        raise TargetError(
            "the driver has no stress command that this vcspec can read; see"
            f" docs/stress.md\n  reply     {line[:600].decode(errors='replace').strip()}"
        ) from None


def _last_words(text: str) -> str:
    """Go gives the cause of a crash first, and then the stacks: those in the bubble matter."""
    crash = _CRASH.search(text)
    if not crash:
        return text[-2000:]
    cause, *stacks = crash[0].split("\n\n")
    return "\n\n".join([cause, *([s for s in stacks if "synctest bubble" in s] or stacks)])[:_SHOWN]
