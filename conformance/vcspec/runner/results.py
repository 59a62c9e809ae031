"""What a run found. The JSON report is these models, written out."""

from collections import Counter
from typing import Any, Literal

from pydantic import BaseModel

from vcspec.targets.base import TargetInfo

Outcome = Literal["passed", "failed", "known", "not_applicable", "error"]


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


class TargetRecord(BaseModel):
    name: str
    version: str
    feature_gates: dict[str, bool] = {}

    @classmethod
    def of(cls, info: TargetInfo) -> "TargetRecord":
        return cls.model_validate(info, from_attributes=True)


class Run(BaseModel):
    format_version: int = 1
    vcspec_version: str
    target: TargetRecord
    profile: str | None = None
    cases: list[CaseResult] = []
    problems: list[str] = []  # why the run fails although no case did
    error: str | None = None  # why the run could not be completed

    @property
    def counts(self) -> Counter[Outcome]:
        return Counter(case.outcome for case in self.cases)

    @property
    def exit_code(self) -> int:
        if self.error or self.counts["error"]:
            return 3
        return 1 if self.problems or self.counts["failed"] else 0
