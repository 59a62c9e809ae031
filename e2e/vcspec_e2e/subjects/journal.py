"""What really happened in a case, as a history that the rules can judge.

Its times are the server's, and not the case's, so it is true however slowly the case went. A step
is dated by its end and a change by when it was seen, so that nothing looks earlier than it was.
"""

import math
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from vcspec.target_api import SUBJECTS, Advance, Recording, Reply, Scenario, State, Step
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.component import QUIET
from vcspec_reference.rules.history import History
from vcspec_reference.rules.rule import Rule


class Journal:
    def __init__(
        self, run: LiveRun, case: Scenario, offers: frozenset[str], look: Callable[[], State]
    ) -> None:
        self._run, self._look, self._subject = run, look, SUBJECTS[case.subject]
        self.steps, self.step = list(case.steps), 0  # new moments are put down to that index
        given, late = case.given.model_dump() | {"start": self._now()}, round(run.tolerance * 1000)
        self.history = History(given, offers=offers, late=late, lags=True)
        self.history.show(look())

    def catch_up(self) -> None:
        self._advance(self._now())

    def note(self, step: Step, actual: dict[str, Any]) -> None:
        """A step that has just ended."""
        self._record(step.verb, step.message() | actual)

    def clearing(self) -> list[Step]:
        """The closing steps that end faults."""
        closing = self._subject.closing(self.history)
        return list(takewhile(lambda step: step.verb != "advance", closing))

    def wait(self, seconds: float, pending: Callable[[], bool] = bool) -> None:
        """A closing step."""
        began, self.step = self.history.time, len(self.steps)
        while self.history.time <= began + seconds * 1000 or pending():
            self._run.sleep(QUIET)
            self.catch_up()
        self.steps.append(Advance(by=self.history.time - began))

    def broken(self) -> list[Rule]:
        self.catch_up()
        return [rule for rule in self._subject.rules if rule(self.history).breach]

    def recording(self, replies: list[Reply]) -> Recording:
        length = len(self.steps) if self.history.closed else len(replies)
        replies = replies + replies[-1:] * (length - len(replies))
        return Recording(self.steps[:length], replies, self.history)

    def _now(self) -> int:
        return math.ceil(self._run.clock.latest() * 1000)

    def _advance(self, to: int) -> None:
        self._record("advance", {"by": max(0, to - self.history.time)})

    def _record(self, verb: str, arguments: dict[str, Any]) -> None:
        self.history.record(verb, arguments, self._look(), step=self.step)
