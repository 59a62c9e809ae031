"""What really happened in a collector case, as a history that the rules can judge.

Its times are the server's, and not the case's, so it is true however slowly the case went. A step
is dated by its end and a deletion by when it was seen, so that nothing looks earlier than it was.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from vcspec.target_api import Advance, Recording, Reply, Scenario, State, Step, closing_steps
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.component import QUIET
from vcspec_reference.rules.collector import guarantees
from vcspec_reference.rules.collector.jobs import Jobs
from vcspec_reference.rules.history import History
from vcspec_reference.rules.rule import Rule, rules_in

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


class Journal:
    def __init__(self, run: LiveRun, case: Scenario, offers: frozenset[str], changes: Changes):
        self._run, self._changes = run, changes
        self._taken: dict[tuple[str, str], int] = {}
        self._state: State = {part: {} for part in ("objects", *_LOG)}
        self._step_of: list[int] = []
        self.steps, self.step = list(case.steps), 0  # new moments are put down to that index
        self.timely = True
        self.finish_times: dict[str, int | None] = {}  # by Job, as stored, in ms
        given, late = case.given.model_dump() | {"start": self._now()}, round(run.tolerance * 1000)
        self._history = History(given, offers=offers, late=late, lags=True)
        self._history.show(self._state)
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

    def note(self, step: Step) -> None:
        """A step that has just ended. What became of the objects meanwhile may be its doing."""
        self.catch_up(_LOG)
        self._state["objects"].update(dict.fromkeys(step.introduces(), "kept"))
        for change in self._news(self._history.time, ["objects"]):
            self._apply(change)
        arguments = step.message()
        arguments["stored"] = self.finish_times.get(arguments.get("job", ""))
        self._record(arguments.pop("verb"), arguments)

    def clearing(self) -> list[Step]:
        """The closing steps that end faults."""
        return list(takewhile(lambda step: step.verb != "advance", closing_steps(self._history)))

    def wait(self, seconds: float, pending: Callable[[], bool] = bool) -> None:
        """A closing step."""
        began, self.step = self._history.time, len(self.steps)
        while self._history.time <= began + seconds * 1000 or pending():
            self._run.sleep(QUIET)
            self.catch_up()
        self.steps.append(Advance(by=self._history.time - began))

    def close(self, linger: float, cascading: Callable[[], bool]) -> None:
        """Waits for what is owed, and for `linger` seconds if any Job is left."""
        jobs, began = Jobs(self._history), self._history.time

        def pending() -> bool:
            left, now = jobs.catch_up().present.values(), self._history.time
            soon = (job for job in left if job.deadline and job.deadline <= began + _NEAR)
            owed = any(now < jobs.due(job) < math.inf for job in soon)
            return owed or cascading() or (bool(left) and now < began + linger * 1000)

        self.wait(0, pending)
        self._history.closed = True

    def broken(self) -> list[Rule]:
        self.catch_up()
        rules = (rule for rule in rules_in(guarantees) if rule.live or self.timely)
        return [rule for rule in rules if rule(self._history).breach]

    def recording(self, replies: list[Reply]) -> Recording:
        length = len(self.steps) if self._history.closed else len(replies)
        replies = replies + replies[-1:] * (length - len(replies))
        step_of = [min(index, length - 1) for index in self._step_of].__getitem__
        return Recording(self.steps[:length], replies, self._history, step_of, self.timely)

    def _now(self) -> int:
        return math.ceil(self._run.clock.latest() * 1000)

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

    def _advance(self, to: int) -> None:
        self._record("advance", {"by": max(0, to - self._history.time)})

    def _record(self, verb: str, arguments: dict[str, Any]) -> None:
        self._history.record(verb, arguments, self._state)
        self._step_of.append(self.step)
