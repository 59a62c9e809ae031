"""A collector's journal, in which each call and deletion has a moment of its own."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from vcspec.target_api import Scenario, State, Step
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.journal import Journal
from vcspec_reference.rules.collector.jobs import Jobs

_LOG = ("reads", "deletes", "last_delete")
_NEAR = 5000  # ms: after the last step, a deadline that is further off is not waited for


class Change(NamedTuple):
    """Of one entry in the state. None takes it out."""

    time: float
    part: str
    name: str
    value: Any
    serial: int  # among the changes of that entry


Changes = Callable[[], Iterable[Change]]  # gives all that there have been so far


class CollectorJournal(Journal):
    def __init__(self, run: LiveRun, case: Scenario, offers: frozenset[str], changes: Changes):
        self._state: State = {part: {} for part in ("objects", *_LOG)}
        super().__init__(run, case, offers, lambda: self._state)
        self._changes = changes
        self._taken: dict[tuple[str, str], int] = {}
        self._record("step_clock", {"by": round(run.skew * 1000)})

    def catch_up(self, parts: Iterable[str] = ("objects", *_LOG)) -> None:
        now = self._now()
        for change in self._news(now, parts):
            time = math.ceil(change.time * 1000)
            if change.part == "objects" or change.serial == 1:  # to show that it was no sooner
                self._advance(time - 1)
            self._apply(change)
            self._advance(time)
        self._advance(now)

    def note(self, step: Step, actual: dict[str, Any]) -> None:
        """What became of the objects meanwhile may be its doing."""
        self.catch_up(_LOG)
        self._state["objects"].update(dict.fromkeys(step.introduces(), "kept"))
        for change in self._news(self.history.time, ["objects"]):
            self._apply(change)
        super().note(step, actual)

    def close(self, linger: float, cascading: Callable[[], bool]) -> None:
        """Waits for what is owed, and for `linger` seconds if any Job is left."""
        jobs, began = Jobs(self.history), self.history.time

        def pending() -> bool:
            left, now = jobs.catch_up().present.values(), self.history.time
            soon = (job for job in left if job.deadline and job.deadline <= began + _NEAR)
            owed = any(now < jobs.due(job) < math.inf for job in soon)
            return owed or cascading() or (bool(left) and now < began + linger * 1000)

        self.wait(0, pending)
        self.history.closed = True

    def _news(self, now: int, parts: Iterable[str]) -> Iterator[Change]:
        for change in sorted(self._changes(), key=lambda change: (change.time, change.serial)):
            new = change.serial > self._taken.get((change.part, change.name), 0)
            if new and change.part in parts and change.time * 1000 <= now:
                yield change

    def _apply(self, change: Change) -> None:
        self._taken[change.part, change.name] = change.serial
        self._state[change.part][change.name] = change.value
        if change.value is None:
            del self._state[change.part][change.name]
