"""What a queue tells its operators. It watches the queue's moves, and decides none of them."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import Place, PriorityQueue


class SchedulingQueue(PriorityQueue):
    """The queue with its metrics. Each plugin's gauge counts the queued pods that have it as a
    rejector. (QUEUE-PLUGIN-GAUGE)"""

    def __init__(self, config: QueueConfig) -> None:
        """Everything starts at zero. `watcher` is told the key of every pod that moves."""
        super().__init__(config)
        self.watcher: Callable[[str], None] = lambda key: None
        self._rejected_by: Counter[str] = Counter()  # scheduler_unschedulable_pods
        self._incoming: Counter[str] = Counter()  # scheduler_queue_incoming_pods_total
        self._gated_keys: set[str] = set()

    def gauges(self) -> dict[str, int]:
        """Each queued pod is counted in exactly one gauge. (QUEUE-GAUGES)"""
        gated = len(self._gated_keys)
        parked = {"unschedulable": len(self._parked) - gated, "gated": gated}
        return {"active": len(self._active), "backoff": len(self._backoff.pods), **parked}

    def metric_readings(self) -> dict[str, Any]:
        """The pod that has been in flight for longest has every event that is still held. With
        hints off, no pod counts as in flight. (QUEUE-HELD-EVENTS, QUEUE-HINTS-OFF-FLIGHT)"""
        held = len(next(iter(self._in_flight.values()), ()))
        return {
            "rejected_by": {plugin: n for plugin, n in self._rejected_by.items() if n},
            "incoming": dict(self._incoming),
            "held_events": held if self.config.hints_on else 0,
            "flight_gauge": len(self._in_flight) if self.config.hints_on else 0,
        }

    def _put(self, place: Place, queued: QueuedPod) -> None:
        """Every entry is counted, but a parked pod does not come in again. (QUEUE-INCOMING)"""
        if place != "parked" or queued.pod.key not in self._parked:
            self._incoming["unschedulable" if place == "parked" else place] += 1
        super()._put(place, queued)
        self._moved(queued.pod.key)

    def fail(self, queued: QueuedPod) -> bool:
        """A pod counts for its rejectors from its return."""
        rejectors = queued.all_rejectors
        if accepted := super().fail(queued):
            self._rejected_by.update(rejectors)
        return accepted

    def _passes_gates(self, queued: QueuedPod) -> bool:
        """A pod counts once for a gate, however often that refuses it."""
        rejectors = queued.all_rejectors
        if not (passes := super()._passes_gates(queued)):
            self._rejected_by.update(queued.all_rejectors - rejectors)
        return passes

    def _to_active(self, queued: QueuedPod, already_asked: bool = False) -> None:
        """Of two entries under one name, the one that gives way leaves."""
        older = self.get(queued.pod.key)
        super()._to_active(queued, already_asked)
        if older and older is not queued:
            self._left(queued if self.get(queued.pod.key) is older else older)

    def _take_first(self) -> QueuedPod | None:
        """An early pop counts as an entry into activeQ. (QUEUE-INCOMING)"""
        backing_off = len(self._backoff.pods)
        if first := super()._take_first():
            self._left(first)
        if len(self._backoff.pods) < backing_off:
            self._incoming["active"] += 1
        return first

    def delete(self, pod: Pod) -> None:
        """A deleted pod leaves, whichever place held it."""
        queued = self.get(pod.key)
        super().delete(pod)
        if queued:
            self._left(queued)

    def _left(self, queued: QueuedPod) -> None:
        """An entry that leaves the queue counts no more."""
        for plugin in queued.all_rejectors:
            self._rejected_by[plugin] -= 1
        self._moved(queued.pod.key)

    def _moved(self, key: str) -> None:
        """A parked pod counts as gated for as long as a plugin gates it. (QUEUE-GAUGES)"""
        if key in self._parked and self._parked[key].gated_by:
            self._gated_keys.add(key)
        else:
            self._gated_keys.discard(key)
        self.watcher(key)
