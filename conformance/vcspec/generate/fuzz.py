"""vcspec fuzz: generated scenarios on a target, until it breaks a rule or is unlike the model."""

from collections.abc import Callable, Iterator, Set
from dataclasses import replace

from vcspec.base import Draw, Size
from vcspec.engine.workers import Jobs, workers
from vcspec.generate.explore import turns
from vcspec.generate.search import Findings, Search, moves_at
from vcspec.requirements import Level
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target

DEFAULT_STEPS = 30_000
_DRAWN = 8000  # steps in each round, before its variants

_Turn = tuple[str, Size | None, bytes, int]  # with what was drawn for it, and the most steps


def fuzz(
    search: Search,
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[int], None] = lambda steps: None,
    jobs: Jobs | None = None,
    among: Set[str] = SUBJECTS.keys(),
    giants: bool = True,
) -> Findings:
    """The scenarios follow from the seed alone, and are judged in its order.
    `giants` are the variants with a thousand copies or more, which take seconds each."""
    findings = Findings()
    for name in filter(among.__contains__, SUBJECTS):
        if lacking := moves_at(search.level, name).needs - search.offers(name):
            findings.left_out[name] = lacking

    def left() -> int:
        return steps - findings.steps.total()

    def take(target: Target, turn: _Turn) -> tuple[_Turn, Findings]:
        subject, size, drawn, most = turn
        own = replace(search, target=target)
        if size:
            return turn, own.varied(subject, size, Draw(drawn), most)
        return turn, own.made_up(subject, Draw(drawn), most)

    rounds = _rounds(among - findings.left_out.keys(), search.level, seed)
    chosen = (turn for turn in rounds if giants or not turn[1] or turn[1].copies < 1000)
    with workers(take, search.target, jobs) as spread:
        for turn, found in spread((s, size, draw.drawn, left()) for s, size, draw in chosen):
            if found.steps.total() > left():  # it was begun before the last ones had been counted
                _, found = take(search.target, (*turn[:3], left()))
            findings.add(found)
            on_progress(findings.steps.total())
            if findings.finding or left() <= 0:
                break
    return findings


def _rounds(subjects: Set[str], level: Level, seed: int) -> Iterator[tuple[str, Size | None, Draw]]:
    """The small variants come first, so that a short search has some of each subject."""
    sizes = [(name, size) for name in sorted(subjects) for size in SUBJECTS[name].moves.variants]
    sizes.sort(key=lambda each: each[1].copies * each[1].laps)
    source, steps = turns(subjects, seed), 0
    for subject, draw in source:
        yield subject, None, draw
        if (steps := steps + moves_at(level, subject).length) >= _DRAWN:
            yield from ((name, size, next(source)[1]) for name, size in sizes)
            steps = 0
