"""What a comparison found. Its JSON report is these models, written out."""

from typing import Any, Literal

from pydantic import BaseModel

from vcspec.runner.results import Moment, TargetRecord

Verdict = Literal[
    "upstream change", "Volcano change", "known defect fixed", "known defect gained", "unexplained"
]


class Side(BaseModel):
    target: TargetRecord
    claims: str | None = None  # the profile that it says it follows
    behaves_like: list[str] = []  # the profiles that fit its answers best
    apart_from: list[str] = []  # the traits that it has (+) or lacks (-), against the first of them
    nearest_upstream: str = ""  # the Kubernetes release whose queue is most like its own
    departures: int = 0  # scenarios in which it follows no profile


class Difference(BaseModel):
    id: str  # what an accept file names
    verdict: Verdict
    requirement: str
    summary: str
    subject: str
    found_by: str  # a case's id, "generated scenarios" or "offers"
    scenario: str = ""  # minimal, as a case that expects what the base does; none for a lost offer
    given: dict[str, Any] = {}  # as written
    base: list[str] = []  # what each side answered at the scenario's last step
    candidate: list[str] = []
    base_timeline: list[Moment] = []
    candidate_timeline: list[Moment] = []
    accepted: str | None = None  # the reason that the accept file gives


class Comparison(BaseModel):
    format_version: int = 1
    vcspec_version: str
    base: Side
    candidate: Side
    seed: int = 0
    cases: int = 0
    generated_steps: int = 0
    not_compared: dict[str, int] = {}  # why, and how many cases
    differences: list[Difference] = []
    problems: list[str] = []  # why it fails although nothing may be unaccepted

    @property
    def unaccepted(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.accepted is None]

    @property
    def exit_code(self) -> int:
        return 1 if self.unaccepted or self.problems else 0
