"""A run's results, by requirement."""

from dataclasses import dataclass, field

from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult, Outcome, Run

WORST_FIRST: list[Outcome] = ["failed", "error", "known", "passed", "not_applicable"]


@dataclass(frozen=True)
class Row:
    id: str
    sentence: str = ""
    level: str = "own"
    results: list[tuple[CaseResult, Outcome]] = field(default_factory=list)

    @property
    def outcome(self) -> Outcome:
        return min((outcome for _, outcome in self.results), key=WORST_FIRST.index)


def by_requirement(run: Run) -> list[Row]:
    """Every one of ours, and then the user's own."""
    rows = {r.id: Row(r.id, r.sentence, r.level) for r in requirements().values()}
    for result in run.cases:
        for name in result.requirements:
            row = rows.setdefault(name, Row(name))
            if outcome := _outcome(result, row, run):
                row.results.append((result, outcome))
    return list(rows.values())


def _outcome(result: CaseResult, row: Row, run: Run) -> Outcome | None:
    """What the case shows of this requirement: a core one is not broken by mere unlikeness."""
    if row.level == "exact" and run.level == "core":
        return None
    if row.level != "core" or not result.levels or not result.levels.core:
        return result.outcome
    breached = any(breach.requirement == row.id for breach in result.breaches)
    unmet = result.failure and result.levels.expectations_bind
    return result.levels.core if breached or unmet else "passed"
