"""The model of the queue, for when it has to break a tie as a target did."""

from collections.abc import Callable, Container

from vcspec_reference import QueueConfig, QueuedPod, SchedulingQueue
from vcspec_reference.ranked import Ranked


class FollowingQueue(SchedulingQueue):
    def __init__(self, config: QueueConfig, favoured: Callable[[], Container[str]]) -> None:
        """`favoured` is asked only in a full tie, for the UIDs that win it."""
        super().__init__(config)
        self._favoured = favoured

    def _first_of(self, source: Ranked[QueuedPod]) -> QueuedPod | None:
        first = super()._first_of(source)
        if first is None:
            return None
        best = source.rank(first.pod.key)
        tied = [queued for queued in source.values() if source.rank(queued.pod.key) == best]
        winners = self._favoured() if len(tied) > 1 else ()
        return next((queued for queued in tied if queued.pod.uid in winners), first)
