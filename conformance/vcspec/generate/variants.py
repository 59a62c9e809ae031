"""A scenario with what must not matter changed: its crowd, names, priorities, repeats and waits.
It expects nothing. The rules judge it, and the model where it can tell the answers."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

from vcspec.base import Draw, Expect, Moves, Size, Step, Story
from vcspec.base.values import key_of, name_of
from vcspec.base.verbs import Advance
from vcspec.cases.case import Scenario
from vcspec.cases.expansion import MAX_STEPS
from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import duration, needs

Telling = Callable[[Moves, Callable[[Step], bool]], None]  # it has a scenario's steps taken

# Ways to name the copies of an object. Each has names that a careless key would take for one.
_NAMINGS = (
    ["{space}/{name}-{n}"],
    ["{space}-{n}/{name}"],
    ["{space}-{n}/a-{name}", "{space}-{n}-a/{name}", "{space}-{n}a/{name}", "{space}-{n}/a{name}"],
    ["{space}/{name}-" + "0" * 64 + "{n}"],
    ["{space}/{n}.{name}", "{space}/0{n}.{name}", "{space}/{n}-{name}"],
)
_COPIED_STEPS = 600  # about; the copies are left behind where they would take more
_MOST_STEPS, _MOST_TIME = 60, 700_000  # of a case; a larger one is costly enough as it is


@cache
def small_cases(subject: str, offers: frozenset[str], lap: str = Size().lap) -> list[Scenario]:
    """Those that have such a lap, without their `expect` steps."""
    ours = (case.scenario for case in builtin_cases() if case.scenario.subject == subject)
    bare = (replace(s, steps=tuple(e for e in s.steps if not isinstance(e, Expect))) for s in ours)
    small = (s for s in bare if len(s.steps) <= _MOST_STEPS and duration(s) <= _MOST_TIME)
    return [scenario for scenario in small if needs(scenario) <= offers and _laps(scenario, lap)]


def _laps(scenario: Scenario, lap: str) -> list[slice]:
    verbs = "".join(f"{step.verb} " for step in scenario.steps)
    spans = (found.span() for found in re.finditer(lap, verbs))
    return [slice(*(verbs.count(" ", 0, end) for end in span)) for span in spans]


def variant(scenario: Scenario, size: Size, draw: Draw) -> Scenario:
    steps, lap = list(scenario.steps), draw.pick(_laps(scenario, size.lap))
    steps[lap] = steps[lap] * size.laps + ([Advance(by=size.wait)] if size.wait else [])
    given = scenario.given.model_copy(update={"start": draw.pick((0, 1, 400, 999))})
    return Scenario(scenario.subject, given, tuple(_crowded(steps, size.copies, draw)))


def retelling(steps: Sequence[Step], most: int = MAX_STEPS) -> Telling:
    """It has each step taken that can be, and that still makes sense after those that could not."""

    def tell(moves: Moves, take: Callable[[Step], bool]) -> None:
        story, present, left = Story(moves.given, moves.given.running), set[str](), most
        for step in steps:
            absent = {*step.mentions()} - present - {*step.introduces()}
            possible = (step.ahead or all(map(step.goes_by_name, absent))) and moves.allows(step)
            if left and possible and not [*step.problems(story)] and take(step):
                present.update(step.introduces())
                left -= 1

    return tell


def _crowded(steps: list[Step], copies: int, draw: Draw) -> Iterator[Step]:
    """Each copy of an object shares its steps for a while, and then stays as a bystander."""
    naming, pace = draw.pick(_NAMINGS), draw.pick((0, 0, 130, 1000))
    nodes = {name for step in steps for name, kind in step.kinds() if kind == "node"}
    ranks = sorted({vars(step).get("priority", 0) for step in steps})
    spread, most = copies > 30 or draw.one_in(2), 2 + _COPIED_STEPS // copies
    stays = [draw.pick(range(2, most + 1)) if draw.one_in(4) else most for _ in range(copies)]
    turns = sorted(range(copies), key=lambda _: draw.pick(range(256)))

    def renamed(name: str, copy: int) -> str:
        space, bare = (part[-40:].strip(".-") for part in key_of(name).split("/"))
        number, way = divmod(copy, len(naming))
        own = name_of(naming[way].format(space=space, name=bare, n=number))
        return (own.replace("/", ".") if name in nodes else own) + "".join(name.partition("#")[1:])

    def copied(step: Step, copy: int) -> Step:
        names = {name: renamed(name, copy) for name in (*step.mentions(), *step.introduces())}
        fields = step.model_dump(exclude_unset=True, exclude={*step.expectations})
        for key, value in fields.items():
            if isinstance(value, list):
                fields[key] = [names.get(each, each) for each in value]
            elif isinstance(value, str):
                fields[key] = names.get(value, value)
        if spread and "priority" in vars(step):
            place = ranks.index(vars(step)["priority"]) * copies + turns[copy]
            fields["priority"] = (2**32 - 1) * place // max(len(ranks) * copies - 1, 1) - 2**31
        return type(step)(**fields)

    shared = 0
    for step in steps:
        if not (step.result or any(step.mentions())):
            yield step
            continue
        for copy in (copy for copy in range(copies) if not copy or shared < stays[copy]):
            yield copied(step, copy)
            if pace and copy and draw.one_in(8):
                yield Advance(by=pace)
        shared += 1
