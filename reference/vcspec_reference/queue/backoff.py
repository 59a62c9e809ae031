"""backoffQ: how long a pod waits after a failure, and when it is let out."""

from collections.abc import Iterator

from vcspec_reference.clock import SECOND, next_tick, whole_second
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.pods import QueuedPod, order
from vcspec_reference.ranked import Ranked


def doubling(initial: int, maximum: int, failures: int) -> int:
    """The delay doubles with each failure after the first, up to the maximum.
    (QUEUE-BACKOFF-DOUBLES, QUEUE-BACKOFF-BOUNDED)"""
    return min(initial << (failures - 1), maximum)


class BackoffQueue:
    def __init__(self, config: QueueConfig) -> None:
        """With windows, flushes fall on whole seconds of the clock. (QUEUE-WINDOW-ALIGNED)"""
        self._config = config
        self._clock = config.clock
        self._flush_origin = 0 if config.early_pop else self._clock.now()
        self.pods: Ranked[QueuedPod] = Ranked()  # by the flush that lets them out
        self.early: Ranked[QueuedPod] = Ranked()  # those that Pop may take before that

    def _window(self, moment: int) -> int:
        """With early pop, all the moments of a second count as one. (QUEUE-WINDOW-FLUSH,
        QUEUE-WINDOW-OFF)"""
        return whole_second(moment) if self._config.early_pop else moment

    def _end(self, queued: QueuedPod) -> int:
        """Backoff follows the errors in a row, or else all rejections, and ends at 0 for a pod that
        owes none. (QUEUE-BACKOFF-COUNTS, QUEUE-BACKOFF-OFF)"""
        failures = queued.errors or queued.rejections
        if not failures or not self._config.max_backoff:
            return 0
        delay = doubling(self._config.initial_backoff, self._config.max_backoff, failures)
        return self._window(queued.queued_at + delay)

    def is_backing_off(self, queued: QueuedPod) -> bool:
        """A pod backs off until the window in which its backoff ends is over.
        (QUEUE-WINDOW-FLUSH)"""
        return self._end(queued) >= self._window(self._clock.now())

    def put(self, queued: QueuedPod) -> None:
        """A pod waits for the first flush after its backoff, and Pop may take a rejected one
        sooner, by window and then by rank. (QUEUE-EARLY-POP, QUEUE-EARLY-POP-ERRORS,
        QUEUE-WINDOW-ORDER)"""
        key, end = queued.pod.key, self._end(queued)
        flush = next_tick(self._flush_origin, SECOND, max(end, self._clock.now()))
        self.pods.put(key, queued, (flush,))
        if self._config.early_pop and queued.all_rejectors:
            self.early.put(key, queued, (end, *order(queued, self._config.by_urgency)))

    def remove(self, key: str) -> None:
        self.pods.remove(key)
        self.early.remove(key)

    def flush(self) -> Iterator[QueuedPod]:
        """Every pod whose flush has come is let out, and no other. (QUEUE-WINDOW-FLUSH)"""
        now = self._clock.now()
        while (first := self.pods.first()) and self.pods.rank(first.pod.key)[0] <= now:
            self.remove(first.pod.key)
            yield first
