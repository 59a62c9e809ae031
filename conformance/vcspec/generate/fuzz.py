"""vcspec fuzz: generated scenarios on a target, until it breaks a rule or is unlike the model."""

from collections.abc import Callable, Set
from dataclasses import replace

from vcspec.base import Draw
from vcspec.engine.workers import Jobs, workers
from vcspec.generate.explore import turns
from vcspec.generate.search import Findings, Search, moves_at
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target

DEFAULT_STEPS = 20_000

_Turn = tuple[str, bytes, int]  # a subject, what was drawn for it, and the most steps


def fuzz(
    search: Search,
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[int], None] = lambda steps: None,
    jobs: Jobs | None = None,
    among: Set[str] = SUBJECTS.keys(),
) -> Findings:
    """The scenarios follow from the seed alone, and are judged in its order."""
    findings = Findings()
    for name in filter(among.__contains__, SUBJECTS):
        if lacking := moves_at(search.level, name).needs - search.offers(name):
            findings.left_out[name] = lacking

    def left() -> int:
        return steps - findings.steps.total()

    def take(target: Target, turn: _Turn) -> tuple[_Turn, Findings]:
        subject, drawn, most = turn
        return turn, replace(search, target=target).made_up(subject, Draw(drawn), most)

    chosen = turns(among - findings.left_out.keys(), seed)
    with workers(take, search.target, jobs) as spread:
        for (subject, drawn, _), found in spread((s, draw.drawn, left()) for s, draw in chosen):
            if found.steps.total() > left():  # it was begun before the last ones had been counted
                found = search.made_up(subject, Draw(drawn), left())
            findings.add(found)
            on_progress(findings.steps.total())
            if findings.finding or left() <= 0:
                break
    return findings
