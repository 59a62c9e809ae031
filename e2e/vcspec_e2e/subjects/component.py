"""A component that we start, stop and probe. Without proof that it has caught up, "nothing
happened" would mean nothing."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from vcspec.target_api import TargetError
from vcspec_e2e.kube.run import LiveRun

QUIET = 0.15  # for the component's other workers, and for its other watches

# When the component had acted on a canary, at the latest; None while it has not.
Answered = Callable[[], float | None]
Excuse = Callable[[], bool]


class Switch(Protocol):
    def start(self, workers: int | None) -> None: ...
    def stop(self) -> None: ...


@dataclass(eq=False)
class Component:
    """It hears of changes in order. Once it has acted on a canary, an object made for the purpose,
    it has heard of every earlier change, however slow the machine is."""

    run: LiveRun
    what: str
    create_canary: Callable[[], Answered]
    switch: Switch | None = None
    workers: int | None = None
    start_seconds: float = 0.0  # how long it last took to start
    up_since: float = -math.inf  # until then it may list what it watches

    def __post_init__(self) -> None:
        self.running = self.switch is None
        self._lock = threading.Lock()
        self._canaries: list[tuple[float, Answered]] = []
        self._ignored: Answered | None = None

    def start(self, workers: int | None) -> None:
        assert self.switch, "only a target with a switch offers start and workers"
        self.up_since, began = math.inf, time.monotonic()
        self.switch.start(workers)
        self.workers, self.running = workers, True
        if self.start_seconds:  # it has answered before, so a new process gets its time again
            self._ignored = None
        try:
            if self.probe(seconds=self.run.timeout):
                self.start_seconds = time.monotonic() - began
        finally:
            self.up_since = self.run.clock.latest()

    def stop(self) -> None:
        assert self.switch, "only a target with a switch offers stop"
        self.running = False
        self.switch.stop()

    @property
    def listening(self) -> bool:
        """Waiting out the tolerance for one that is not would only keep cases from a verdict."""
        ignored = self._ignored
        return self.running and (ignored is None or ignored() is not None)

    def probe(
        self, since: float = math.inf, seconds: float = 0, excused: Excuse = lambda: False
    ) -> float | None:
        """When it had heard of all that came before `since` (or now). None if it does not act: the
        cases that expect it to will fail for that, unless it is `excused` since we hold it up."""
        if not self.running or excused():
            return None
        run, asked = self.run, time.monotonic()
        since = min(since, run.clock.earliest())
        with self._lock:  # cases that ask about the same moment share a canary
            if not self._canaries or self._canaries[-1][0] < since:
                self._canaries.append((run.clock.earliest(), self.create_canary()))
            answered = next(answered for made, answered in self._canaries if made >= since)
        seconds = (seconds or run.tolerance) if self.listening else QUIET
        run.wait(lambda: answered() or excused(), seconds)
        if answered():
            self._ignored = None
        elif self.listening and not excused():
            run.clock.require_idle(asked)
            self._ignored, run.unresponsive = answered, run.unresponsive or self.what
        return answered()

    def require_answer(self, otherwise: str) -> None:
        """Of one that is not under test."""
        if not self.probe(seconds=self.run.timeout):
            raise TargetError(f"{self.what} {otherwise}")
