"""The bugs of real scheduling queues."""

from collections.abc import Iterator
from contextlib import contextmanager

from vcspec_reference.overrides import Halt
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.events import WILDCARD, Wake
from vcspec_reference.queue.metrics import Metrics
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import SchedulingQueue


class AddCopiesBackoffPod(SchedulingQueue, trait=Trait.ADD_COPIES_BACKOFF_POD):
    """Add leaves an older entry of the pod where it is. Breaks QUEUE-ONE-PLACE."""

    def _keep_one_entry(self, key: str) -> None:
        pass

    def get(self, key: str) -> QueuedPod | None:
        """An Update reaches only the entry in activeQ, and the older one later takes its place."""
        return self._active.get(key) or super().get(key)

    def delete(self, pod: Pod) -> None:
        """A Delete ends at the first entry that it finds."""
        if woken := self._active.get(pod.key) or self._backoff.pods.get(pod.key):
            self._metrics.deleted_woken(woken)
            (self._active if pod.key in self._active else self._backoff).remove(pod.key)
        else:
            super().delete(pod)


class UpdateCopiesPoppedPod(SchedulingQueue, trait=Trait.UPDATE_COPIES_POPPED_POD):
    """With hints off, Update takes a popped pod for a new one. Breaks QUEUE-UPDATE-IN-FLIGHT."""

    def update(self, old: Pod, new: Pod) -> None:
        (super().update if self.config.hints_on else self._update_queued)(old, new)


class UpdateCopiesParkedPod(SchedulingQueue, trait=Trait.UPDATE_COPIES_PARKED_POD):
    """With early pop off, a pod that one change of an update sent to backoffQ is judged again by
    the next, which may park it as well. Breaks QUEUE-ONE-PLACE."""

    def _wake_again(self, queued: QueuedPod, wake: Wake) -> None:
        (super()._wake_again if wake is Wake.AT_ONCE else self._wake)(queued, wake)


class UpdateNeedsOldPod(SchedulingQueue, trait=Trait.UPDATE_NEEDS_OLD_POD):
    """Update compares the pod with an old one that it was not given. Breaks QUEUE-UPDATE-NO-OLD."""

    def update_without_old(self, pod: Pod) -> None:
        if self.config.hints_on or pod.key in self._parked:
            raise Halt("a nil pointer in the comparison with the old pod")
        super().update_without_old(pod)


class BackoffOffNeedsHints(SchedulingQueue, trait=Trait.BACKOFF_OFF_NEEDS_HINTS):
    """With hints off, a pod that owes no backoff waits for a flush. Breaks QUEUE-BACKOFF-OFF."""

    def _retry_without_hints(self, queued: QueuedPod) -> None:
        self._to_backoff(queued)


class SweepSkipsGated(SchedulingQueue, trait=Trait.SWEEP_SKIPS_GATED):
    """The sweep is an ordinary wildcard, which passes over gated pods. Breaks QUEUE-GATE-SWEEP."""

    def _sweep(self, overdue: list[QueuedPod], now: int) -> None:
        self._offer(WILDCARD, overdue)


class _Miscounting(SchedulingQueue):
    """The two gauges of parked pods are moved by each call, and never counted afresh."""

    _miscounted = 0  # gated pods that are in the gauge of the others

    def add(self, pod: Pod) -> None:
        was_gated = pod.key in self._parked and self._parked[pod.key].gated_by
        super().add(pod)
        if was_gated:
            (self._refused_again if pod.key in self._parked else self._admitted_again)()

    def _refused_again(self) -> None:
        pass

    def _admitted_again(self) -> None:
        pass

    def _count_gated(self) -> int:
        return super()._count_gated() - self._miscounted


class AdmittedAddDrifts(_Miscounting, SchedulingQueue, trait=Trait.ADMITTED_ADD_DRIFTS):
    """An Add takes the gated pod that it replaces out of the wrong gauge. Breaks QUEUE-GAUGES."""

    def _admitted_again(self) -> None:
        self._miscounted -= 1


class RefusedAddDrifts(_Miscounting, SchedulingQueue, trait=Trait.REFUSED_ADD_DRIFTS):
    """A refused Add counts a gated pod as one that has just become so. Breaks QUEUE-GAUGES."""

    def _refused_again(self) -> None:
        self._miscounted -= 1


class GaugesDrift(_Miscounting, SchedulingQueue, trait=Trait.GAUGES_DRIFT):
    """A parked pod that Activate or Update gates stays in its old gauge. Breaks QUEUE-GAUGES."""

    def activate(self, pod: Pod) -> None:
        with self._miscounting(self._parked.get(pod.key)):
            super().activate(pod)

    def _update_parked(self, queued: QueuedPod, old: Pod) -> None:
        with self._miscounting(queued):
            super()._update_parked(queued, old)

    @contextmanager
    def _miscounting(self, parked: QueuedPod | None) -> Iterator[None]:
        was_gated = parked and parked.gated_by
        yield
        if parked and parked.gated_by and not was_gated:
            self._miscounted += parked.pod.key in self._parked


class GateCountsAgain(Metrics, trait=Trait.GATE_COUNTS_AGAIN):
    """Every refusal counts, although the pod leaves only once. Breaks QUEUE-PLUGIN-GAUGE."""

    def refused(self, queued: QueuedPod, plugin: str) -> None:
        self.rejected_by[plugin] += 1


class DeletedParkedPodCounts(Metrics, trait=Trait.DELETED_PARKED_POD_COUNTS):
    """A parked pod counts on after its deletion. Breaks QUEUE-PLUGIN-GAUGE."""

    def deleted_parked(self, queued: QueuedPod) -> None:
        pass


class DeletedWokenPodCounts(Metrics, trait=Trait.DELETED_WOKEN_POD_COUNTS):
    """A pod in activeQ or backoffQ counts on after its deletion. Breaks QUEUE-PLUGIN-GAUGE."""

    def deleted_woken(self, queued: QueuedPod) -> None:
        pass


class DroppedEntryCounts(Metrics, trait=Trait.DROPPED_ENTRY_COUNTS):
    """An entry counts on after it has given way. Breaks QUEUE-PLUGIN-GAUGE."""

    def dropped(self, queued: QueuedPod) -> None:
        pass
