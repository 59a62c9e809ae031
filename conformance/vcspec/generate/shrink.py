"""Makes a scenario minimal. It works on steps, so written cases shrink as generated ones do."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from vcspec.base import Expect, Step
from vcspec.base.verbs import Advance
from vcspec.cases import coherence
from vcspec.cases.case import Scenario
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.judge.likeness import Divergence
from vcspec.subjects import SUBJECTS

MAX_TRIALS = 1500
_LONG = 64  # steps; a trial of more counts as several, since its cost grows with their square
_PAIRS_UP_TO = 16

Finding = TypeVar("Finding", bound=Divergence | Broken)


def shrink(found: Finding, shows: Callable[[Scenario], Finding | None]) -> Finding:
    trials, ways = 0, [_fewer_steps]
    if SUBJECTS[found.scenario.subject].moves.simplifiable:
        ways += [_simpler_given, _simpler_steps]
    for _ in range(2):  # a simpler step can make another needless
        for simpler in ways:
            skip = 0
            while trials < MAX_TRIALS:
                # Goes on from where the last success was: what came before it has failed already.
                trial = next(itertools.islice(simpler(found.scenario), skip, None), None)
                if trial is None:
                    break
                valid = bool(trial.steps) and not any(coherence.problems(trial))
                trials += valid + len(trial.steps) ** 2 // _LONG**2
                if valid and (smaller := shows(trial)):
                    found = smaller
                    if simpler is _fewer_steps and len(trial.steps) <= _PAIRS_UP_TO:
                        skip = 0
                else:
                    skip += 1
    return found


def _fewer_steps(scenario: Scenario) -> Iterator[Scenario]:
    steps, indices = scenario.steps, range(len(scenario.steps))
    about: dict[str, set[int]] = {name: set() for step in steps for name in step.introduces()}
    for index, step in enumerate(steps):
        for name in about.keys() & step.mentions():
            about[name].add(index)
    # A generated scenario may have ended between a fault and the pod that it was meant for.
    groups: list[Any] = [{index for index, _ in coherence.problems(scenario)}]
    groups += about.values()
    groups.append([i for i in indices[:-1] if isinstance(steps[i], Expect)])
    for size in (16, 4, 1):
        groups += [indices[start : start + size] for start in indices[::size] if size < len(steps)]
    if len(steps) <= _PAIRS_UP_TO:
        groups += itertools.combinations(indices, 2)
    for group in filter(None, groups):
        yield replace(scenario, steps=tuple(steps[i] for i in indices if i not in group))
    advances = [(index, step) for index, step in enumerate(steps) if isinstance(step, Advance)]
    for index, step in advances:  # a wait may only serve to reach a place within the second
        start = (scenario.given.start + step.by) % 1000
        given = scenario.given.model_copy(update={"start": start})
        yield replace(scenario, given=given, steps=(*steps[:index], *steps[index + 1 :]))
    for (early, first), (late, second) in itertools.pairwise(advances):
        merged = _with_step(scenario, late, Advance(by=first.by + second.by)).steps
        yield replace(scenario, steps=(*merged[:early], *merged[early + 1 :]))


def _simpler_given(scenario: Scenario) -> Iterator[Scenario]:
    for fields in _without_a_part(scenario.given.model_dump(exclude_unset=True), depth=3):
        yield replace(scenario, given=type(scenario.given)(**fields))


def _simpler_steps(scenario: Scenario) -> Iterator[Scenario]:
    for index, step in enumerate(scenario.steps):
        if isinstance(step, Expect):
            continue
        for fields in _without_a_part(step.model_dump(exclude_unset=True), depth=1):
            with suppress(ValidationError):
                yield _with_step(scenario, index, type(step)(**fields))


def _without_a_part(fields: dict[str, Any], depth: int) -> Iterator[dict[str, Any]]:
    for key, value in fields.items():
        yield {other: fields[other] for other in fields if other != key}
        if isinstance(value, dict) and depth > 1:
            yield from (fields | {key: less} for less in _without_a_part(value, depth - 1))


def _with_step(scenario: Scenario, index: int, step: Step) -> Scenario:
    steps = scenario.steps
    return replace(scenario, steps=(*steps[:index], step, *steps[index + 1 :]))
