"""What a run found. The JSON report is these models, written out."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel, computed_field

from vcspec.errors import How
from vcspec.requirements import Level
from vcspec.runner.levels import BrokenRule, Levels
from vcspec.targets.base import TargetInfo
from vcspec.text import printable
from vcspec_reference.rules.history import DEFAULT_LATE

Outcome = Literal["passed", "failed", "known", "not_applicable", "error"]
Verdict = Literal["conforms", "partial", "does not conform", "could not be run", "untested"]


class Moment(BaseModel):
    """A step that was performed, and the state after it."""

    number: int  # of the step in its file
    time_ms: int  # since the whole second in which the case started
    step: Any  # as written
    state: dict[str, Any]
    result: dict[str, Any] | None = None


class Failure(BaseModel):
    step: int
    time_ms: int
    expected: list[str]
    found: list[str]


class CaseResult(BaseModel):
    id: str
    title: str
    covers: list[str]
    subject: str
    outcome: Outcome
    reason: str | None = None  # why it did not apply, could not run, or is not the known failure
    model_only: bool = False
    failure: Failure | None = None
    defect: str | None = None
    replay: str = ""
    seconds: float = 0.0
    given: dict[str, Any] = {}  # as written
    timeline: list[Moment] = []
    levels: Levels | None = None  # if it ran
    file: str | None = None
    line: int | None = None  # of the step that went wrong, or else of the case
    died: How | None = None  # `failure` then has the step

    @property
    def breaches(self) -> list[BrokenRule]:
        return self.levels.breaches if self.levels else []

    @property
    def telling_breach(self) -> BrokenRule | None:
        """The one to tell first, if no expectation failed."""
        breaches = () if self.failure else self.breaches
        return min(breaches, key=lambda breach: breach.defect is not None, default=None)

    @property
    def requirements(self) -> list[str]:
        """Those that it covers, and any other whose rule it showed to be broken."""
        return list(dict.fromkeys([*self.covers, *(b.requirement for b in self.breaches)]))


class SubjectResult(BaseModel):
    subject: str
    core: Verdict
    exact: Verdict | None  # not judged at the core level
    covered: list[str]  # the core requirements that the run tested
    not_covered: list[str]
    missing: dict[str, list[str]]  # what makes it partial: by requirement, the offers that it needs
    how_to_supply: dict[str, str]  # by offer


class TargetRecord(BaseModel):
    name: str
    version: str
    feature_gates: dict[str, bool] = {}

    @classmethod
    def of(cls, info: TargetInfo) -> "TargetRecord":
        name, version = printable(info.name), printable(info.version)
        return cls(name=name, version=version, feature_gates=dict(info.feature_gates))


class Run(BaseModel):
    format_version: int = 1
    vcspec_version: str
    target: TargetRecord
    profile: str | None = None
    cases: list[CaseResult] = []
    problems: list[str] = []  # why the run fails although no case did
    error: str | None = None  # why the run could not be completed
    level: Level = "exact"
    late_ms: int = DEFAULT_LATE
    allow_partial: bool = False
    scope: Literal["all", "selection", "live"] = "all"  # only a run of all can be partial
    subjects: list[SubjectResult] = []
    requirements: dict[str, Level] = {}  # those of ours that the cases name
    notes: list[str] = []  # worth knowing, and no reason to fail

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(case.outcome for case in self.cases)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if self.error or self.counts["error"]:
            return "could not be run"
        if self.problems or self.counts["failed"]:
            return "does not conform"
        return "partial" if any(subject.missing for subject in self.subjects) else "conforms"

    @property
    def exit_code(self) -> int:
        statuses = {"conforms": 0, "partial": int(not self.allow_partial), "could not be run": 3}
        return statuses.get(self.verdict, 1)
