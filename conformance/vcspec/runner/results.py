"""What a run found. The JSON report is these models, written out."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field

from vcspec.engine.transcript import Transcript
from vcspec.engine.verdict import BrokenGuarantee, SubjectResult, Verdict, exit_status
from vcspec.errors import How
from vcspec.requirements import Level
from vcspec.targets.base import TargetInfo
from vcspec.text import printable
from vcspec_reference.rules.history import DEFAULT_LATE

Outcome = Literal["passed", "failed", "known", "not_applicable", "error"]


class Moment(BaseModel):
    """A step that was performed, and the state after it."""

    number: int  # of the step in its file
    time_ms: int  # since the whole second in which the case started
    step: Any  # as written
    state: dict[str, Any]
    result: dict[str, Any] | None = None


def moments(
    transcript: Transcript, numbers: Iterable[int], with_state: Container[int]
) -> Iterator[Moment]:
    """As far as there are `numbers`, and with the states of these steps alone."""
    now, answered = transcript.given.start, zip(transcript.steps, transcript.replies, strict=False)
    for index, (number, (step, reply)) in enumerate(zip(numbers, answered, strict=False)):
        now += step.duration()
        state, result = dict(reply["state"]) if index in with_state else {}, reply.get("result")
        yield Moment.model_construct(
            number=number, time_ms=now, step=step.written(), state=state, result=result
        )


class BrokenRule(BaseModel):
    requirement: str
    why: str
    step: int  # in the file; the last one, if it showed only in the closing steps
    time_ms: int
    closing: list[Any] = []  # the closing steps up to it, as a case would have them
    defect: str | None = None  # the target's listed defect that accounts for it


class Levels(BaseModel):
    core: Outcome | None  # None if neither rules nor expectations could judge it there
    exact: Outcome | None = None  # it includes core, and is not judged at `--level core`
    rules_checked: bool = True  # all of them: not so on a target in real time
    expectations_bind: bool = True  # at the core level; if not, only the rules judged it there
    breaches: list[BrokenRule] = []  # the first of each broken requirement, the earliest first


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
    died: How | None = None
    broke_off: bool = False  # the target then stopped keeping to its protocol, or could not keep up
    stale: bool = Field(False, exclude=True)  # it fails only because it is listed, and passes
    exercised: list[str] = []  # the requirements that it put to the test
    broken: dict[str, str | None] = {}  # the guarantees, each with its defect if that is known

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
    verdict: Verdict = "could not be run"
    broken: list[BrokenGuarantee] = []
    cases: list[CaseResult] = []
    problems: list[str] = []  # why the run fails although no case did
    error: str | None = None  # why the run could not be completed
    level: Level = "exact"
    late_ms: int = DEFAULT_LATE
    allow_partial: bool = False
    scope: Literal["all", "selection", "live"] = "all"
    subjects: list[SubjectResult] = []
    requirements: dict[str, Level] = {}  # those of ours that the cases name
    generated_steps: int = 0
    notes: list[str] = []  # worth knowing, and no reason to fail

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(case.outcome for case in self.cases)

    @property
    def broke_off(self) -> bool:
        return bool(self.error) or any(case.broke_off for case in self.cases)

    @property
    def exit_code(self) -> int:
        return exit_status(self.verdict, self.allow_partial)
