"""What a comparison found. Its JSON report is these models, written out."""

from typing import Any, Literal

from pydantic import BaseModel, computed_field

from vcspec.engine.verdict import Standing, Verdict, exit_status
from vcspec.runner.results import Moment, TargetRecord
from vcspec_reference.profiles import Kind, Trait

Explanation = Literal[
    "upstream change",
    "Volcano change",
    "known defect fixed",
    "known defect gained",
    "unexplained",
    "upstream change missing",
    "crash",
    "hang",
    "race",
]
Group = Literal["regression", "fix", "expected change"]
_GROUPS: dict[Explanation, Group] = {
    "upstream change": "expected change",
    "Volcano change": "expected change",
    "known defect fixed": "fix",
}


def change_id(trait: Trait, gained: bool) -> str:
    return f"{'gained' if gained else 'fixed' if trait.kind == Kind.DEFECT else 'lost'}:{trait.id}"


class Side(BaseModel):
    target: TargetRecord
    label: str = ""  # its name and commit, or else what the command line called it
    claims: str | None = None  # the profile that it says it follows
    behaves_like: list[str] = []  # the profiles that fit its answers best
    apart_from: list[str] = []  # the traits that it has (+) or lacks (-), against the first of them
    unshown: list[str] = []  # the defects of that profile, of which nothing told either way
    nearest_upstream: str = ""  # the Kubernetes release whose queue is most like its own
    departures: int = 0  # scenarios in which it follows no profile


class Difference(BaseModel):
    id: str  # what an accept file names
    verdict: Explanation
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
    upstream: bool = False  # it is one of the changes that --upstream asks for
    breaks: list[str] | None = None  # the guarantees that only the candidate breaks, if judged
    fails: list[str] = []  # if a fix: the cases that the base passes, and the candidate no longer
    also: list[str] = []  # its other symptoms
    stack: str | None = None  # of a crash, a hang or a race

    @computed_field  # type: ignore[prop-decorator]
    @property
    def group(self) -> Group:
        if self.fails:
            return "regression"
        return _GROUPS.get(self.verdict, "expected change" if self.upstream else "regression")

    @property
    def needs_review(self) -> bool:
        passes = (self.upstream or self.verdict == "known defect fixed") and not self.fails
        return self.accepted is None and not passes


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
    upstream: str | None = None  # the releases that --upstream names
    raced: list[str] = []  # what was put under stress on both sides
    rare_races: list[str] = []  # seen in the candidate alone, but too seldom to rule out chance
    unseen: list[str] = []  # what changed between them that no comparison shows

    @property
    def unaccepted(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.needs_review]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        """Never "conforms": what is wrong on both sides is no difference."""
        return Standing(failed=bool(self.unaccepted or self.problems), reserved=True).verdict

    @property
    def exit_code(self) -> int:
        return exit_status(self.verdict)
