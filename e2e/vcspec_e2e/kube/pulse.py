"""The server's clock, and whether this machine and the server are keeping up."""

import math
import threading
import time
from email.utils import parsedate_to_datetime

from vcspec.target_api import TargetError
from vcspec_e2e.kube.api import Api

STALL = 1.0  # seconds: a longer pause makes what was timed meanwhile untrustworthy
_BEAT = 0.23  # no divisor of a second, so that the beats fall all over it


class Offset:
    """Bounds on the server's clock minus ours. A Date header has whole seconds only, but each
    narrows the bounds: it was written between the sending and the answer."""

    def __init__(self) -> None:
        self.low, self.high = -math.inf, math.inf

    def narrow(self, date: float, sent: float, answered: float) -> bool:
        """False if the sample contradicts the earlier ones: a clock was stepped."""
        low, high = date - answered, date + 1 - sent
        agrees = low <= self.high and high >= self.low
        if agrees:
            low, high = max(low, self.low), min(high, self.high)
        self.low, self.high = low, high
        return agrees


class Pulse:
    """Times are seconds on the server's clock."""

    def __init__(self, api: Api, same_clock: bool) -> None:
        self._api = api
        self._same_clock = same_clock
        self._stopped = threading.Event()
        self._upset = (-math.inf, "")
        self.offset = Offset()
        self.failure: TargetError | None = None
        if same_clock:
            self.offset.low = self.offset.high = 0.0
        calibrated = time.monotonic() + (0 if same_clock else 1.1)
        self._beat()
        while time.monotonic() < calibrated:
            time.sleep(0.02)
            self._beat()
        self._last_beat = time.monotonic()
        threading.Thread(target=self._run, daemon=True).start()

    def earliest(self) -> float:
        """The server's clock shows at least this."""
        return time.time() + self.offset.low

    def latest(self) -> float:
        """The server's clock shows at most this."""
        return time.time() + self.offset.high

    def upset(self, cause: str) -> None:
        self._upset = (time.monotonic(), cause)

    def upset_since(self, monotonic: float) -> str | None:
        if time.monotonic() - self._last_beat > STALL + _BEAT:
            return "the API server, or this machine, has stalled"
        when, cause = self._upset
        return cause if when >= monotonic else None

    def close(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        while not self._stopped.wait(_BEAT):
            try:
                self._beat()
            except TargetError as error:
                self.failure = error
                return
            if (pause := time.monotonic() - self._last_beat - _BEAT) > STALL:
                self.upset(f"the API server, or this machine, stalled for {pause:.1f} s")
            self._last_beat = time.monotonic()

    def _beat(self) -> None:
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
