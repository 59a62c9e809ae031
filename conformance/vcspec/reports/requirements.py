"""A run's results, by requirement."""

from dataclasses import dataclass, field

from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult, Run

WORST_FIRST = ["failed", "error", "known", "passed", "unchecked", "not_applicable"]


@dataclass(frozen=True)
class Row:
    id: str
    sentence: str = ""
    level: str = "own"
    results: list[tuple[CaseResult, str]] = field(default_factory=list)

    @property
    def outcome(self) -> str:
        return min((outcome for _, outcome in self.results), key=WORST_FIRST.index)

    @property
    def rank(self) -> int:
        return WORST_FIRST.index(self.outcome)


def by_requirement(run: Run) -> list[Row]:
    """Every one of ours, and then the user's own."""
    rows = {r.id: Row(r.id, r.sentence, r.level) for r in requirements().values()}
    for result in run.cases:
        for name in result.requirements:
            row = rows.setdefault(name, Row(name))
            if outcome := _outcome(result, row, run):
                row.results.append((result, outcome))
    for result in run.cases:  # a case may exercise a guarantee that none of its own cases does
        for row in (rows[name] for name in result.exercised if name in rows):
            if row.level == "core" and (not row.results or row.outcome in WORST_FIRST[-2:]):
                row.results.append((result, "passed"))
    return list(rows.values())


def _outcome(result: CaseResult, row: Row, run: Run) -> str | None:
    """What the case shows of this requirement: a core one is not broken by mere unlikeness."""
    if row.level == "exact" and run.level == "core":
        return None
    if row.level != "core" or not result.levels or not result.levels.core:
        return result.outcome
    if row.id in result.broken:
        return "known" if result.broken[row.id] else "failed"
    return "passed" if row.id in result.exercised else "unchecked"
