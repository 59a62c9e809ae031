"""What a queue tells its operators, beside how many pods are in each place."""

from collections import Counter

from vcspec_reference.overrides import Overridable
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import QueuedPod


class Metrics(Overridable):
    def __init__(self, traits: frozenset[Trait]) -> None:
        """Everything starts at zero."""
        self._apply_overrides(traits)
        self.rejected_by: Counter[str] = Counter()  # scheduler_unschedulable_pods
        self.incoming: Counter[str] = Counter()  # scheduler_queue_incoming_pods_total

    def entered(self, place: str) -> None:
        """Every entry into a place is counted. (QUEUE-INCOMING)"""
        self.incoming[place] += 1

    def returned(self, queued: QueuedPod) -> None:
        """A pod counts for each of its rejectors while it is queued. (QUEUE-PLUGIN-GAUGE)"""
        self.rejected_by.update(queued.all_rejectors)

    def refused(self, queued: QueuedPod, plugin: str) -> None:
        """A pod counts once for a plugin, however often that refuses it. (QUEUE-PLUGIN-GAUGE)"""
        if plugin not in queued.all_rejectors:
            self.rejected_by[plugin] += 1

    def left(self, queued: QueuedPod) -> None:
        """A pod that leaves the queue counts no more. (QUEUE-PLUGIN-GAUGE)"""
        self.rejected_by.subtract(queued.all_rejectors)

    def deleted_parked(self, queued: QueuedPod) -> None:
        """A pod leaves if it is deleted from unschedulablePods."""
        self.left(queued)

    def deleted_woken(self, queued: QueuedPod) -> None:
        """A pod leaves if it is deleted from activeQ or backoffQ."""
        self.left(queued)

    def dropped(self, queued: QueuedPod) -> None:
        """An entry leaves if it gives way to another of the same pod or name."""
        self.left(queued)
