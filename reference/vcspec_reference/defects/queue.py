"""The bugs of real scheduling queues: first in their logic, and then in their metrics."""

from collections.abc import Iterator
from contextlib import contextmanager

from vcspec_reference.defects.defect import Defect, Halt
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.events import WILDCARD, Event, Wake, update_events, wake_for
from vcspec_reference.queue.metrics import SchedulingQueue
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import PriorityQueue


class AddCopiesBackoffPod(PriorityQueue, Defect, trait=Trait.ADD_COPIES_BACKOFF_POD):
    """Add leaves an older entry of the pod where it is. Breaks QUEUE-ONE-PLACE."""

    def _to_active(self, queued: QueuedPod, already_asked: bool = False) -> None:
        self._put("active" if already_asked or self._passes_gates(queued) else "parked", queued)

    def get(self, key: str) -> QueuedPod | None:
        """An Update reaches only the entry in activeQ, and the older one later takes its place."""
        return self._active.get(key) or super().get(key)

    def delete(self, pod: Pod) -> None:
        """A Delete ends at the first entry that it finds."""
        if pod.key in self._active or pod.key in self._backoff.pods:
            (self._active if pod.key in self._active else self._backoff).remove(pod.key)
        else:
            super().delete(pod)


class UpdateCopiesPoppedPod(PriorityQueue, Defect, trait=Trait.UPDATE_COPIES_POPPED_POD):
    """With hints off, Update takes a popped pod for a new one. Breaks QUEUE-UPDATE-IN-FLIGHT."""

    def update(self, old: Pod, new: Pod) -> None:
        if not self.config.hints_on:
            self.done(new.uid)
        super().update(old, new)


class UpdateCopiesParkedPod(PriorityQueue, Defect, trait=Trait.UPDATE_COPIES_PARKED_POD):
    """With early pop off, a pod that one change of an update sent to backoffQ is judged again by
    the next, which may park it as well. Breaks QUEUE-ONE-PLACE."""

    def _update_parked(self, queued: QueuedPod, old: Pod) -> None:
        if self.config.early_pop or not self.config.hints_on:
            super()._update_parked(queued, old)
            return
        for event in update_events(old, queued.pod):
            if queued.pod.key not in self._active:
                self._wake(queued, wake_for(queued, event, self.config.hints))


class UpdateNeedsOldPod(PriorityQueue, Defect, trait=Trait.UPDATE_NEEDS_OLD_POD):
    """Update compares the pod with an old one that it was not given. Breaks QUEUE-UPDATE-NO-OLD."""

    def update_without_old(self, pod: Pod) -> None:
        if self.config.hints_on or pod.key in self._parked:
            raise Halt("a nil pointer in the comparison with the old pod", "crash")
        super().update_without_old(pod)


class BackoffOffNeedsHints(PriorityQueue, Defect, trait=Trait.BACKOFF_OFF_NEEDS_HINTS):
    """With hints off, a pod that owes no backoff waits for a flush. Breaks QUEUE-BACKOFF-OFF."""

    _returning = False

    def _wake_on_return(self, queued: QueuedPod, events: list[Event] | None) -> Wake:
        self._returning = True
        return super()._wake_on_return(queued, events)

    def _wake(self, queued: QueuedPod, wake: Wake) -> None:
        if self._returning and not self.config.hints_on and wake is not Wake.NO:
            self._to_backoff(queued)
        else:
            super()._wake(queued, wake)
        self._returning = False


class SweepSkipsGated(PriorityQueue, Defect, trait=Trait.SWEEP_SKIPS_GATED):
    """The sweep is an ordinary wildcard, which passes over gated pods. Breaks QUEUE-GATE-SWEEP."""

    def _sweep(self, overdue: list[QueuedPod], now: int) -> None:
        self._offer(WILDCARD, overdue)


class _Miscounting(SchedulingQueue, Defect):
    """The two gauges of parked pods are moved by each call, and never counted afresh."""

    _miscounted = 0  # gated pods that are in the gauge of the others

    def gauges(self) -> dict[str, int]:
        gauges = super().gauges()
        gauges["gated"] -= self._miscounted
        gauges["unschedulable"] += self._miscounted
        return gauges


class AdmittedAddDrifts(_Miscounting, trait=Trait.ADMITTED_ADD_DRIFTS):
    """An Add takes the gated pod that it replaces out of the wrong gauge. Breaks QUEUE-GAUGES."""

    def add(self, pod: Pod) -> None:
        was_gated = pod.key in self._gated_keys
        super().add(pod)
        self._miscounted -= was_gated and pod.key not in self._parked


class RefusedAddDrifts(_Miscounting, trait=Trait.REFUSED_ADD_DRIFTS):
    """A refused Add counts a gated pod as one that has just become so. Breaks QUEUE-GAUGES."""

    def add(self, pod: Pod) -> None:
        was_gated = pod.key in self._gated_keys
        super().add(pod)
        self._miscounted -= was_gated and pod.key in self._parked


class GaugesDrift(_Miscounting, trait=Trait.GAUGES_DRIFT):
    """A parked pod that Activate or Update gates stays in its old gauge. Breaks QUEUE-GAUGES."""

    def activate(self, pod: Pod) -> None:
        with self._miscounting(pod.key):
            super().activate(pod)

    def _update_parked(self, queued: QueuedPod, old: Pod) -> None:
        with self._miscounting(queued.pod.key):
            super()._update_parked(queued, old)

    @contextmanager
    def _miscounting(self, key: str) -> Iterator[None]:
        was_ungated = key in self._parked and key not in self._gated_keys
        yield
        self._miscounted += was_ungated and key in self._gated_keys


class GateCountsAgain(SchedulingQueue, Defect, trait=Trait.GATE_COUNTS_AGAIN):
    """Every refusal counts, although the pod leaves only once. Breaks QUEUE-PLUGIN-GAUGE."""

    def _passes_gates(self, queued: QueuedPod) -> bool:
        rejectors = queued.all_rejectors
        passes = super()._passes_gates(queued)
        self._rejected_by.update(rejectors & {queued.gated_by})
        return passes


class DeletedParkedPodCounts(SchedulingQueue, Defect, trait=Trait.DELETED_PARKED_POD_COUNTS):
    """A parked pod counts on after its deletion. Breaks QUEUE-PLUGIN-GAUGE."""

    def delete(self, pod: Pod) -> None:
        parked = self._parked.get(pod.key)
        super().delete(pod)
        if parked and pod.key not in self._parked:
            self._rejected_by.update(parked.all_rejectors)


class DeletedWokenPodCounts(SchedulingQueue, Defect, trait=Trait.DELETED_WOKEN_POD_COUNTS):
    """A pod in activeQ or backoffQ counts on after its deletion. Breaks QUEUE-PLUGIN-GAUGE."""

    def delete(self, pod: Pod) -> None:
        queued, parked = self.get(pod.key), len(self._parked)
        super().delete(pod)
        if queued and len(self._parked) == parked:
            self._rejected_by.update(queued.all_rejectors)


class DroppedEntryCounts(SchedulingQueue, Defect, trait=Trait.DROPPED_ENTRY_COUNTS):
    """An entry counts on after it has given way. Breaks QUEUE-PLUGIN-GAUGE."""

    def _to_active(self, queued: QueuedPod, already_asked: bool = False) -> None:
        older = self.get(queued.pod.key)
        super()._to_active(queued, already_asked)
        if older and older is not queued:
            dropped = queued if self.get(queued.pod.key) is older else older
            self._rejected_by.update(dropped.all_rejectors)

    def _take_first(self) -> QueuedPod | None:
        first = super()._take_first()
        if first and self.config.hints_on and first.pod.uid in self._in_flight:
            self._rejected_by.update(first.all_rejectors)
        return first
