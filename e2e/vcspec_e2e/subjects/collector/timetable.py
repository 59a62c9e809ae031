"""When to perform each step of a collector case. Times are milliseconds on the case's clock.

A case acts in no time, and a cluster does not. But nothing is due between two deadlines, so an
action means the same anywhere between them: it may be performed early, and must not end late.
"""

import math
from dataclasses import dataclass

from vcspec.target_api import Advance, Expect, Scenario, Step, WrittenJobs, key_of
from vcspec.target_api import collector_verbs as verbs

HEADROOM = 700  # that an action gets before a deadline that it bears on


@dataclass(eq=False)
class Slot:
    now: int
    """When the case says that the step happens."""
    begin: float
    """When to perform it."""
    limit: float
    """When it must be over."""
    deadlines: dict[str, int]
    """Of each Job, after the step."""
    job: str | None
    """The Job that it acts on, or whose name it takes."""


def timetable(scenario: Scenario, lead: int) -> list[Slot]:
    """Actions run `lead` ahead of the case's clock, as far as the deadlines behind them allow."""
    jobs, now, floor = WrittenJobs(), scenario.given.start, -math.inf
    owners = {s.name: s.job for s in scenario.steps if isinstance(s, verbs.AddDependant)}
    slots = []
    for step in scenario.steps:
        now += step.duration()
        before, job = jobs.deadlines(), _subject_of(step, jobs, owners)
        floor = max([floor, *(due for due in before.values() if due <= now)])
        jobs.follow(step, now)
        slot = Slot(now, now, math.inf, jobs.deadlines(), job)
        if not isinstance(step, Advance | Expect):
            # A step about no Job bears on them all, unless it makes one.
            on_all = job is None and not isinstance(step, verbs.CreateJob | verbs.RunJob)
            deadlines = (*before.items(), *slot.deadlines.items())
            borne_on = [due for name, due in deadlines if due > now and (on_all or name == job)]
            slot.limit = min(borne_on, default=math.inf)
            slot.begin = max(floor, min(now - lead, slot.limit - HEADROOM))
        slots.append(slot)
    following = math.inf
    for slot in reversed(slots):
        slot.begin = following = min(slot.begin, following)
    return slots


def _subject_of(step: Step, jobs: WrittenJobs, owners: dict[str, str]) -> str | None:
    if isinstance(step, verbs.RemoveFinalizer):
        return owners.get(step.name, step.name)
    if isinstance(step, verbs.CreateJob | verbs.RunJob):
        return next((job for job in reversed(jobs) if key_of(job) == key_of(step.job)), None)
    return vars(step).get("job")
