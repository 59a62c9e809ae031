"""Runs a driver's stress command, whose checks are in go/kit/stress."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError, computed_field

from vcspec import yamlfile
from vcspec.engine.verdict import BrokenGuarantee, Standing, Verdict
from vcspec.errors import InputError, TargetError, suggestion
from vcspec.resources import FIXTURES
from vcspec.runner.results import TargetRecord
from vcspec.targets import gobuild
from vcspec.targets.driver import DriverTarget
from vcspec.targets.process import Broken, LineProcess
from vcspec.targets.registry import driver_command
from vcspec.text import end_of

_NO_COMMAND = "the driver has no stress command that this vcspec can read; see docs/stress.md"


class Race(BaseModel):
    """All findings of one name, shown by the one with the shortest history."""

    name: str  # its subject, its kind, and what tells it from others of that kind
    subject: str
    kind: str
    hardship: str = ""  # what the round was like in which it first showed
    requirement: str
    guarantee: str
    rounds: int
    found: str
    round: int
    history: list[dict[str, Any]]
    told: list[str]  # the history in words
    defect: str | None = None


class StressRun(BaseModel):
    """The driver writes one on each line, about all its rounds so far."""

    format_version: int = 1
    stress: Literal[2] = Field(exclude=True)
    target: TargetRecord | None = None
    seed: int = 0
    race_detector: bool = False
    work: dict[str, int] = {"rounds": 0}
    subjects: dict[str, dict[str, int]] = {}  # the work on each
    counts: dict[str, int] = {}
    findings: list[Race] = []
    done: bool = Field(False, exclude=True)
    error: str | None = None  # why the run could not be completed

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """Never "conforms": a quiet run proves nothing."""
        failed = not all(race.defect for race in self.findings)
        return Standing(failed=failed, broke_off=bool(self.error), reserved=True).verdict

    @property
    def broken(self) -> list[BrokenGuarantee]:
        return BrokenGuarantee.gather((race.requirement, race.defect) for race in self.findings)


class Racer:
    """A driver, as `stress` uses it."""

    def __init__(self, name: str, detector: bool, timeout: float) -> None:
        if not (command := driver_command(name, ["-race"] if detector else [])):
            known = gobuild.go_targets()
            raise InputError(
                f"cannot stress '{name}': that takes one of {', '.join(known)}, or exec:COMMAND"
                f" with a driver built on the Go kit{suggestion(name, known)}"
            )
        (driver := DriverTarget(command, timeout)).close()
        self.name, self.detector, self.info = name, detector, driver.info
        self.subjects = (driver.info.commands or {}).get("stress", ())
        self._command, self._timeout = [*command, "stress", f"-timeout={timeout:f}s"], timeout
        (known,) = yamlfile.read(FIXTURES / "known-races.yaml")
        own = {name: each for name, each in known.items() if self.info.profile in each["in"]}
        self._known = [(pattern, name) for name in own for pattern in own[name]["findings"]]

    def race(self, rounds: int, seed: int, say: Callable[[str], None], *only: str) -> StressRun:
        """A driver that breaks off is recorded, with the findings so far.
        `only` are a subject, and a hardship for all its rounds."""
        if not self.subjects:
            raise TargetError(_NO_COMMAND)
        words = [f"-rounds={rounds}", f"-seed={seed % 2**64}"]
        words += map("-{}={}".format, ("subjects", "hardship"), only)
        process = LineProcess([*self._command, *words], self._timeout + 5, {})
        run, cause = StressRun(stress=2), None
        try:
            while not run.done:
                run = StressRun.model_validate_json(process.read())
                if self.detector and not run.race_detector:
                    raise InputError(f"--race: build the driver {self.name} with 'go build -race'")
                say(f"{self.name}: round {run.work['rounds']}")
        except Broken as broken:
            cause = f"after {run.work['rounds']} rounds, the driver {broken}"
        except ValidationError:
            cause = _NO_COMMAND
        except KeyboardInterrupt:
            cause = "interrupted"
        finally:
            log = process.end(patient=False)
        run.target, run.seed = TargetRecord.of(self.info), seed
        run.error = cause + end_of(log) if cause else run.error
        for race in run.findings:
            race.defect = next((d for p, d in self._known if fnmatchcase(race.name, p)), None)
        return run
