"""Plays a case so that each change shows at its very millisecond. Nothing is judged."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from vcspec.base import Expect, Step
from vcspec.base.verbs import MAX_DURATION, Advance
from vcspec.cases.case import Case
from vcspec.engine.play import play
from vcspec.engine.transcript import Transcript
from vcspec.errors import InputError
from vcspec.runner.applicability import lacks
from vcspec.runner.results import Moment, moments
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target

MAX_STEPS = 1000  # also of the waits in which something changes


@dataclass(frozen=True)
class Trace:
    target: str
    transcript: Transcript
    numbers: tuple[int, ...]  # of each step in the file
    moments: list[Moment]


def trace(target: Target, case: Case) -> Trace:
    """A target tells only the state after a wait. So each wait with a change in it is halved, and
    the case is played again. A live one is played once, with a look after each step."""
    if len(case.numbers) > MAX_STEPS:
        raise InputError(f"{case.path}: a trace may have {MAX_STEPS} steps at most")
    if reason := lacks(target.info, case.scenario, target.info.name):
        raise InputError(f"{case.id} cannot be traced: {reason}")
    cuts: list[int] = []
    for _ in range(MAX_DURATION.bit_length() + 1):
        numbers, steps = zip(*_cut(case, cuts, target.info.real_time), strict=True)
        seen = play(target, replace(case.scenario, steps=steps))
        waits = [m for m in seen.history if m.verb == "advance" and m.state != m.before]
        finer = {m.time - m.arguments["by"] * half // 2 for m in waits for half in (0, 1, 2)}
        if sorted(finer) == cuts or len(waits) > MAX_STEPS or target.info.real_time:
            break
        cuts = sorted(finer)
    return Trace(target.info.name, seen, numbers, list(moments(seen, numbers, range(len(steps)))))


def _cut(case: Case, cuts: list[int], look: bool) -> Iterator[tuple[int, Step]]:
    now, expect = case.scenario.given.start, SUBJECTS[case.scenario.subject].expect
    for number, step in zip(case.numbers, case.scenario.steps, strict=True):
        if isinstance(step, Advance):
            inside = cuts[bisect_right(cuts, now) : bisect_left(cuts, now + step.by)]
            marks, now = [now, *inside, now + step.by], now + step.by
            yield from ((number, Advance(by=b - a)) for a, b in itertools.pairwise(marks))
        elif not isinstance(step, Expect):
            yield number, step
        if look and expect.keys:
            yield number, expect.model_construct()
