"""The bugs of Volcano's agent scheduler in its handling of pods."""

from functools import cached_property

from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.binder import Candidates
from vcspec_reference.scheduler.scheduler import Scheduler, Submitted


class NeverParks(Scheduler, trait=Trait.NEVER_PARKS):
    """A pod that fits nowhere has no rejector, and so is retried as an error. Breaks SCHED-PARK."""

    @cached_property
    def named_rejector(self) -> set[str]:
        """The pods for which a case names one on the scheduler's behalf."""
        return set()

    def _reject(self, queued: QueuedPod) -> None:
        (super()._reject if queued.pod.uid in self.named_rejector else self._return)(queued)


class HintHasNoPlugin(Scheduler, trait=Trait.HINT_HAS_NO_PLUGIN):
    """The hint is registered under no rejector's name, so it wakes no pod. Breaks SCHED-WAKE."""

    _hint_plugin = ""

    @cached_property
    def hinted(self) -> set[str]:
        """The pods for which a case names the hint's plugin too."""
        return set()

    def _rejectors(self, pod: Pod) -> frozenset[str]:
        return super()._rejectors(pod).union([self._hint_plugin] * (pod.uid in self.hinted))


class SubmittedUrgencyCounts(Scheduler, trait=Trait.SUBMITTED_URGENCY_COUNTS):
    """A pod keeps the urgency that it was submitted with. Breaks SCHED-URGENCY-INTERNAL."""

    def _without_urgency(self, pod: Pod) -> Pod:
        return pod


class UpdateDropsUrgency(Scheduler, trait=Trait.UPDATE_DROPS_URGENCY):
    """The API server's copy replaces the urgent one in the queue. Breaks SCHED-URGENCY-KEPT."""

    def _with_queued_urgency(self, pod: Pod) -> Pod:
        return pod


class RetryOverwritesSuccessor(Scheduler, trait=Trait.RETRY_OVERWRITES_SUCCESSOR):
    """A deleted pod is retried too, over any newer pod of its name. Breaks SCHED-RETRY-IDENTITY."""

    def _deserves_retry(self, pod: Pod) -> bool:
        return True


class UpdateInBindRequeues(Scheduler, trait=Trait.UPDATE_IN_BIND_REQUEUES):
    """An update reaches the queue during the pod's bind, and adds it. Breaks SCHED-BIND-ONCE."""

    def _holds_room(self, uid: str) -> bool:
        return False


class UpdateInFlightLost(Scheduler, trait=Trait.UPDATE_IN_FLIGHT_LOST):
    """A pod returns as it was popped, even if edited or deleted. Breaks SCHED-RETURN-LATEST."""

    def _return(self, queued: QueuedPod) -> None:
        self.queue.fail(queued)


class WorkerStrandsPod(Scheduler, trait=Trait.WORKER_STRANDS_POD):
    """A worker that gives up leaves its pod in flight. Breaks SCHED-NOT-STRANDED."""

    def _give_up(self, queued: QueuedPod, retry: bool) -> None:
        pass


class BindsGatedPods(Scheduler, trait=Trait.BINDS_GATED_PODS):
    """A pod with scheduling gates is queued and tried. Breaks SCHED-GATES."""

    def _schedulable(self, uid: str) -> bool:
        submitted = self._cached(uid)
        return bool(submitted and submitted.waits)


class MissedDeleteIgnored(Scheduler, trait=Trait.MISSED_DELETE_IGNORED):
    """The handlers of pods cannot unpack such a deletion. Breaks SCHED-MISSED-DELETE."""

    @cached_property
    def _lost(self) -> dict[str, Submitted]:
        return {}

    def lose(self, uid: str) -> None:
        self._lost[uid] = self.pods.pop(uid)

    def _cached(self, uid: str) -> Submitted | None:
        return self._lost.get(uid) or super()._cached(uid)


class BinderEditsCachedPod(Scheduler, trait=Trait.BINDER_EDITS_CACHED_POD):
    """The binder writes the node into the informer's pod. The next news of it then looks like the
    arrival of a pod, which skips its backoff, or like an edit of a bound one.
    Breaks SCHED-BIND-REFUSED."""

    @cached_property
    def _look_bound(self) -> set[Submitted]:
        return set()

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        if self._choose(choices) and (submitted := self._current(pod)):
            self._look_bound.add(submitted)
        return super()._claim(pod, cpu, choices)

    def _count(self, submitted: Submitted, node: str) -> None:
        """Its cached task stays one that is being bound, which a full node will not take back."""
        super()._count(submitted, node)
        if submitted in self._look_bound and node in self.nodes and self.nodes[node].free < 0:
            self.nodes[node].release(submitted.pod.uid)

    def _on_edited(self, old: Pod, submitted: Submitted) -> None:
        if not self._added_as_new(submitted):
            super()._on_edited(old, submitted)

    def _on_marked(self, submitted: Submitted) -> None:
        if not self._added_as_new(submitted):
            super()._on_marked(submitted)

    def _on_bound(self, submitted: Submitted) -> None:
        if submitted in self._look_bound:
            self.edit(submitted.pod, ungate=False)
        else:
            super()._on_bound(submitted)

    def _added_as_new(self, submitted: Submitted) -> bool:
        if looked_bound := submitted in self._look_bound:
            self._look_bound.remove(submitted)
            self.queue.add(submitted.pod)
        return looked_bound
