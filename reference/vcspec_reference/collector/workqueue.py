"""The collector's list of Jobs to look at: now, at a deadline, or after an error."""

from collections import Counter, OrderedDict

from vcspec_reference.clock import SECOND, Clock
from vcspec_reference.queue.backoff import doubling
from vcspec_reference.ranked import Ranked

FIRST_RETRY = 5
LONGEST_RETRY = 1000 * SECOND
RETRY_SPACING = SECOND // 10
RETRY_BURST = 100


class WorkQueue:
    def __init__(self, clock: Clock) -> None:
        """The list starts empty, with the whole burst of retries to spend."""
        self._clock = clock
        self._ready: OrderedDict[str, None] = OrderedDict()
        self._busy: dict[str, bool] = {}  # being handled; True if it was added again meanwhile
        self._later: Ranked[str] = Ranked()
        self._failures: Counter[str] = Counter()
        self._bucket_full_at = clock.steady()

    def add(self, key: str) -> None:
        """A Job that is being handled is handled again afterwards, never alongside.
        (TTL-ONE-WORKER-PER-JOB)"""
        if key in self._busy:
            self._busy[key] = True
        else:
            self._ready[key] = None

    def add_after(self, key: str, delay: int) -> None:
        """A Job has one wake-up, the earliest asked for, on the steady clock. (TTL-CLOCK-STEP)"""
        when = (self._clock.steady() + delay,)
        if key not in self._later or when < self._later.rank(key):
            self._later.put(key, key, when)

    def wake_due(self) -> None:
        while (key := self._later.first()) and self._later.rank(key)[0] <= self._clock.steady():
            self._later.remove(key)
            self.add(key)

    def take(self) -> str | None:
        """The Job that has been ready longest is handed out, and is busy until `finish`."""
        if not self._ready:
            return None
        key, _ = self._ready.popitem(last=False)
        self._busy[key] = False
        return key

    def finish(self, key: str, succeeded: bool) -> None:
        """A failure is retried after a delay that doubles, and a success resets that delay.
        (TTL-RETRY, TTL-RETRY-RESET)"""
        if succeeded:
            del self._failures[key]
        else:
            self._failures[key] += 1
            own_delay = doubling(FIRST_RETRY, LONGEST_RETRY, self._failures[key])
            self.add_after(key, max(own_delay, self._take_token()))
        if self._busy.pop(key):
            self.add(key)

    def _take_token(self) -> int:
        """A retry waits until the bucket that all Jobs share allows it. (TTL-RETRY-RATE)"""
        now = self._clock.steady()
        self._bucket_full_at = max(self._bucket_full_at, now) + RETRY_SPACING
        return self._bucket_full_at - now - RETRY_BURST * RETRY_SPACING

    def next_wakeup(self) -> int | None:
        """In how many milliseconds the first wake-up comes."""
        return None if (due := self._later.due()) is None else due - self._clock.steady()
