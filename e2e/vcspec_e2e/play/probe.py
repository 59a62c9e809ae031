"""Proof that a component has caught up, without which "nothing happened" would mean nothing."""

import threading
import time
from collections.abc import Callable

from vcspec_e2e.play.stage import Stage

QUIET = 0.15  # for the component's other workers, and for its other watches

# Makes an object that the component must act on, and returns the test of whether it has.
Bait = Callable[[], Callable[[], bool]]


class Probe:
    """A component hears of changes in order. Once it has acted on an object made just now, it has
    heard of every earlier one, however slow the machine is."""

    def __init__(self, stage: Stage, what: str, bait: Bait) -> None:
        self._stage = stage
        self._bait = bait
        self._lock = threading.Lock()
        self._laid_at = float("-inf")
        self._taken: Callable[[], bool] = lambda: True
        self._deaf = False
        self.what = what
        self.ever_ignored = False

    def __call__(self, seconds: float | None = None) -> bool:
        """False if the component does not act. The cases that expect it to will fail for that."""
        stage, asked_at = self._stage, time.monotonic()
        with self._lock:
            if self._laid_at < asked_at:  # else another case's probe serves this one too
                self._deaf &= not self._taken()
                laid_at = time.monotonic()
                self._taken = self._bait()
                if stage.wait(self._taken, QUIET if self._deaf else seconds or stage.tolerance):
                    self._deaf = False
                elif not self._deaf:
                    stage.require_calm(laid_at)
                    self._deaf = self.ever_ignored = True
                self._laid_at = laid_at
            return not self._deaf

    @property
    def deaf(self) -> bool:
        return self._deaf
