"""Cuts off a Python collector that spins, so that it fails TTL-NO-HOT-LOOP and hangs no run."""

from collections import Counter
from collections.abc import Callable

from vcspec.base import Step
from vcspec_reference.calls import Faults, Reply
from vcspec_reference.clock import SECOND
from vcspec_reference.rules.outages import CALLS_A_CHANGE, CALLS_A_SECOND, CALLS_IN_A_BURST


class TooManyCalls(BaseException):
    """Not an Exception, which the loop under test might swallow."""


class Fuse(Faults):
    """It blows only once a step has had more calls than the rule could allow it."""

    def __init__(self) -> None:
        super().__init__()
        self._calls: Counter[tuple[str, str]] = Counter()
        self._room = self._limit = 2 * CALLS_IN_A_BURST

    def allow_for(self, step: Step) -> None:
        self._calls.clear()
        self._room += CALLS_A_CHANGE
        self._limit = self._room + step.duration() * CALLS_A_SECOND // SECOND

    def call(self, call: str, key: str, serve: Callable[[], Reply] = lambda: Reply("ok")) -> Reply:
        self._calls[call, key] += 1
        if self._calls[call, key] > self._limit:
            raise TooManyCalls
        return super().call(call, key, serve)
