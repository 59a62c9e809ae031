"""Proof that a component has caught up, without which "nothing happened" would mean nothing."""

import math
import threading
import time
from collections.abc import Callable

from vcspec_e2e.run import LiveRun

QUIET = 0.15  # for the component's other workers, and for its other watches

# When the component had acted on a bait, at the latest; None while it has not.
Taken = Callable[[], float | None]


class Probe:
    """A component hears of changes in order. Once it has acted on an object made for the purpose,
    it has heard of every earlier change, however slow the machine is."""

    def __init__(self, run: LiveRun, what: str, lay_bait: Callable[[], Taken]) -> None:
        self._run = run
        self._lay_bait = lay_bait
        self._lock = threading.Lock()
        self._baits: list[tuple[float, Taken]] = []
        self._ignored: Taken | None = None
        self.what = what
        self.ever_ignored = False

    def __call__(
        self,
        since: float = math.inf,
        seconds: float | None = None,
        excused: Callable[[], bool] = lambda: False,
    ) -> float | None:
        """When it had heard of all that came before `since` (or now). None if it does not act: the
        cases that expect it to will fail for that, unless it is `excused` since we hold it up."""
        run, asked = self._run, time.monotonic()
        since = min(since, run.pulse.earliest())
        with self._lock:  # cases that ask about the same moment share a bait
            if not self._baits or self._baits[-1][0] < since:
                self._baits.append((run.pulse.earliest(), self._lay_bait()))
            taken = next(taken for laid, taken in self._baits if laid >= since)
        run.wait(lambda: taken() or excused(), QUIET if self.deaf else seconds or run.tolerance)
        if taken():
            self._ignored = None
        elif not self.deaf and not excused():
            run.require_calm(asked)
            self._ignored, self.ever_ignored = taken, True
        return taken()

    @property
    def deaf(self) -> bool:
        """Waiting out the tolerance for each probe would only keep cases from their verdict."""
        ignored = self._ignored
        return ignored is not None and ignored() is None
