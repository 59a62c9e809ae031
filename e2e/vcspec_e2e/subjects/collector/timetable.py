"""When to perform each step of a collector case. Times are milliseconds on the case's clock.

A case acts in no time, and a cluster does not. But nothing is due between two deadlines, so an
action means the same anywhere between them: it may be performed early, and must not end late.
"""

import math
from dataclasses import dataclass

from vcspec.target_api import Advance, Expect, Scenario, Step, key_of
from vcspec.target_api import collector_verbs as verbs
from vcspec_reference.clock import whole_second
from vcspec_reference.collector.jobs import FINISHED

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
    jobs, now, floor = _Jobs(), scenario.given.start, -math.inf
    slots, floors = [], []
    for step in scenario.steps:
        now += step.by if isinstance(step, Advance) else 0
        before, job = jobs.deadlines(), jobs.subject_of(step)
        floor = max([floor, *(due for due in before.values() if due <= now)])
        jobs.follow(step, now)
        slot = Slot(now, now, math.inf, jobs.deadlines(), job)
        if not isinstance(step, Advance | Expect):
            # A step about no Job bears on them all, unless it makes one.
            on_all = job is None and not isinstance(step, verbs.CreateJob | verbs.RunJob)
            deadlines = (*before.items(), *slot.deadlines.items())
            borne_on = [due for name, due in deadlines if due > now and (on_all or name == job)]
            slot.limit = min(borne_on, default=math.inf)
            slot.begin = min(now - lead, slot.limit - HEADROOM)
        slots.append(slot)
        floors.append(floor)
    following = math.inf
    for slot, floor in zip(reversed(slots), reversed(floors), strict=True):
        slot.begin = following = max(floor, min(slot.begin, following))
    return slots


class _Jobs:
    """The deadlines that the steps themselves set."""

    def __init__(self) -> None:
        self._ttls: dict[str, int | None] = {}
        self._finished: dict[str, int] = {}
        self._owners: dict[str, str] = {}

    def deadlines(self) -> dict[str, int]:
        return {
            job: self._finished[job] + 1000 * ttl
            for job, ttl in self._ttls.items()
            if ttl is not None and job in self._finished
        }

    def subject_of(self, step: Step) -> str | None:
        if isinstance(step, verbs.RemoveFinalizer):
            return self._owners.get(step.name, step.name)
        if isinstance(step, verbs.CreateJob | verbs.RunJob):
            return next((job for job in self._ttls if key_of(job) == key_of(step.job)), None)
        job: str | None = getattr(step, "job", None)
        return job

    def follow(self, step: Step, now: int) -> None:
        if isinstance(step, verbs.CreateJob | verbs.RunJob):
            self._ttls.pop(self.subject_of(step) or "", None)
            self._ttls[step.job] = step.ttl
        if isinstance(step, verbs.RunJob):
            self._finished[step.job] = whole_second(now)
        elif isinstance(step, verbs.SetTtl) and step.job in self._ttls:
            self._ttls[step.job] = step.ttl
        elif isinstance(step, verbs.SetPhase):
            self._finished.pop(step.job, None)
            if step.phase in FINISHED and step.at is not None:
                self._finished[step.job] = whole_second(now + step.at)
        elif isinstance(step, verbs.AddDependant):
            self._owners[step.name] = step.job
