"""What a driver's stress command says, and what a run found."""

from typing import Literal

from pydantic import BaseModel

from vcspec.runner.results import TargetRecord


class Call(BaseModel):
    """`began` and `ended` count the moments of a round. A call with no name is a note."""

    actor: str
    name: str
    pod: str = ""
    verdict: str = ""
    remark: str = ""
    began: int
    ended: int | None = None


class Finding(BaseModel):
    kind: str
    found: str
    round: int
    history: list[Call]


class Work(BaseModel):
    rounds: int = 0
    calls: int = 0
    attempts: int = 0
    overlaps: int = 0


class Progress(BaseModel):
    """One line of the driver's output."""

    stress: Literal[1]
    race_detector: bool
    work: Work
    counts: dict[str, int]
    findings: list[Finding] = []


class StressRun(BaseModel):
    format_version: int = 1
    target: TargetRecord
    seed: int
    race_detector: bool = False
    work: Work = Work()
    counts: dict[str, int] = {}
    findings: list[Finding] = []  # each data race, and the shortest history of each other kind
    error: str | None = None  # why the run could not be completed

    def take(self, progress: Progress) -> None:
        self.race_detector = progress.race_detector
        self.work = progress.work
        self.counts = progress.counts
        shorter = {finding.kind for finding in progress.findings} - {"data-race"}
        self.findings = [old for old in self.findings if old.kind not in shorter]
        self.findings += progress.findings

    @property
    def exit_code(self) -> int:
        return 3 if self.error else 1 if self.counts or self.findings else 0
