"""The server's clock, and whether this machine and the server are keeping up."""

import math
import threading
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

from vcspec.target_api import TargetError
from vcspec_e2e.kube.api import Api

STALL = 1.0  # seconds: a longer pause makes what was timed meanwhile untrustworthy
BUSY = 0.15  # seconds: with a longer delay on average, no component is blamed for being late
_BEAT = 0.23  # no divisor of a second, so that the beats fall all over it


class Behind(Exception):
    """Real time got ahead of the case, so this attempt at it proves nothing."""


def poll(done: Callable[[], object], seconds: float, interval: float = 0.05) -> bool:
    give_up = time.monotonic() + seconds
    while True:
        expired = time.monotonic() > give_up  # before looking: we may be paused in between
        if (found := done()) or expired:
            return bool(found)
        time.sleep(interval)


class Offset:
    """Bounds on the server's clock minus ours. A Date header has whole seconds only, but each
    narrows the bounds: it was written between the sending and the answer."""

    low, high = -math.inf, math.inf

    def narrow(self, date: float, sent: float, answered: float) -> bool:
        """False if the sample contradicts the earlier ones: a clock was stepped."""
        low, high = date - answered, date + 1 - sent
        agrees = low <= self.high and high >= self.low
        if agrees:
            low, high = max(low, self.low), min(high, self.high)
        self.low, self.high = low, high
        return agrees


class Clock:
    """Times are seconds on the server's clock."""

    def __init__(self, api: Api, same_clock: bool) -> None:
        self._api, self._same_clock = api, same_clock
        self._upset = (-math.inf, "")
        self._delays = [(-math.inf, 0.0)]  # at each beat, the average over the last few seconds
        self.offset = Offset()
        self.stopped = threading.Event()
        self.failure: TargetError | None = None  # of a task
        if same_clock:
            self.offset.low = self.offset.high = 0.0
        poll(self._measure, 0 if same_clock else 1.1, 0.02)  # to see a second turn
        self._last_beat = time.monotonic()
        self.every(_BEAT, self._beat)

    def every(self, interval: float, task: Callable[[], None]) -> None:
        """Repeats a task in the background, until it fails or the clock is stopped."""

        def repeat() -> None:
            try:
                while not self.stopped.is_set():
                    task()
                    self.stopped.wait(interval)
            except TargetError as error:
                self.failure = error

        threading.Thread(target=repeat, daemon=True).start()

    def close(self) -> None:
        """Also ends every wait of a run, with a TargetError."""
        self.stopped.set()

    def earliest(self) -> float:
        """The server's clock shows at least this."""
        return time.time() + self.offset.low

    def latest(self) -> float:
        """The server's clock shows at most this."""
        return time.time() + self.offset.high

    def upset(self, cause: str) -> None:
        self._upset = (time.monotonic(), cause)

    def require_calm(self, since: float) -> None:
        """Voids what was timed if anything upset it. `since` is on the monotonic clock."""
        if time.monotonic() - self._last_beat > STALL + _BEAT:
            raise Behind("the API server, or this machine, has stalled")
        when, cause = self._upset
        if when >= since:
            raise Behind(cause)

    def require_idle(self, since: float, most: float = BUSY) -> None:
        """Short delays add up too, in a component that makes one call after another."""
        self.require_calm(since)
        if any(when >= since and delay > min(most, BUSY) for when, delay in self._delays):
            raise Behind("the API server, or this machine, is too busy to tell who was late")

    def _beat(self) -> None:
        self._measure()
        if (pause := time.monotonic() - self._last_beat - _BEAT) > STALL:
            self.upset(f"the API server, or this machine, stalled for {pause:.1f} s")
        self._last_beat = time.monotonic()
        self._delays.append((self._last_beat, 0.9 * self._delays[-1][1] + 0.1 * pause))

    def _measure(self) -> None:
        sent = time.time()
        headers = self._api.request("GET", "/version").headers
        answered = time.time()
        if self._same_clock:
            return
        try:
            date = parsedate_to_datetime(headers.get("Date", "")).timestamp()
        except ValueError:
            raise TargetError(f"{self._api.server} does not tell its time (no Date)") from None
        if not self.offset.narrow(date, sent, answered):
            self.upset("the server's clock, or ours, was stepped")
