"""The bugs of Volcano's agent scheduler in its handling of pods."""

from dataclasses import replace
from typing import Any

from vcspec_reference.defects.defect import Defect, fresh
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.scheduler import HINTS, URGENT, Candidates, Scheduler, Submitted


class UpdateInFlightLost(Scheduler, Defect, trait=Trait.UPDATE_IN_FLIGHT_LOST):
    """A pod returns as it was popped, even if edited or deleted. Breaks SCHED-RETURN-LATEST."""

    def _return(self, queued: QueuedPod) -> None:
        self.queue.fail(queued)


class Misnaming(Scheduler, Defect):
    """It gets a plugin's name wrong, and a case may give the right one on its behalf."""

    named_rejector = fresh(set[str])  # the pods for which a case names a rejector
    hinted = fresh(set[str])  # and those for which it names the hint's plugin too

    def take_over(self, stopped: Scheduler) -> None:
        assert isinstance(stopped, Misnaming)
        self.named_rejector, self.hinted = stopped.named_rejector, stopped.hinted
        super().take_over(stopped)


class NeverParks(Misnaming, trait=Trait.NEVER_PARKS):
    """A pod that fits nowhere has no rejector, and so is retried as an error. Breaks SCHED-PARK."""

    def _return(self, queued: QueuedPod) -> None:
        if queued.pod.uid not in self.named_rejector:
            queued.clear_rejectors()
        super()._return(queued)


class HintHasNoPlugin(Misnaming, trait=Trait.HINT_HAS_NO_PLUGIN):
    """The hint is registered under no rejector's name, so it wakes no pod. Breaks SCHED-WAKE."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.queue.config = replace(self.queue.config, hints={"": HINTS})

    def _return(self, queued: QueuedPod) -> None:
        if queued.rejectors and queued.pod.uid in self.hinted:
            queued.rejectors |= {""}
        super()._return(queued)


class SubmittedUrgencyCounts(Scheduler, Defect, trait=Trait.SUBMITTED_URGENCY_COUNTS):
    """A pod keeps the urgency that it was submitted with. Breaks SCHED-URGENCY-INTERNAL."""

    def submit(self, pod: Pod, *arguments: Any, **options: Any) -> None:
        super().submit(pod, *arguments, **options)
        self.pods[pod.uid].pod = pod
        if self._schedulable(self.pods[pod.uid]):
            self.queue.add(pod)


class UpdateDropsUrgency(Scheduler, Defect, trait=Trait.UPDATE_DROPS_URGENCY):
    """The API server's copy replaces the urgent one in the queue. Breaks SCHED-URGENCY-KEPT."""

    def _on_edited(self, old: Pod, submitted: Submitted) -> None:
        self.queue.update(old, submitted.pod)


class RetryOverwritesSuccessor(Scheduler, Defect, trait=Trait.RETRY_OVERWRITES_SUCCESSOR):
    """A deleted pod is retried too, over any newer pod of its name. Breaks SCHED-RETRY-IDENTITY."""

    def _retry_urgently(self, pod: Pod) -> None:
        self.queue.add(replace(pod, urgency=URGENT))


class UpdateInBindRequeues(Scheduler, Defect, trait=Trait.UPDATE_IN_BIND_REQUEUES):
    """An update reaches the queue during the pod's bind, and adds it. Breaks SCHED-BIND-ONCE."""

    def _holds_room(self, uid: str) -> bool:
        return False


class WorkerStrandsPod(Scheduler, Defect, trait=Trait.WORKER_STRANDS_POD):
    """A worker that gives up leaves its pod in flight. Breaks SCHED-NOT-STRANDED."""

    def _give_up(self, queued: QueuedPod, retry: bool) -> None:
        pass


class BindsGatedPods(Scheduler, Defect, trait=Trait.BINDS_GATED_PODS):
    """A pod with scheduling gates is queued and tried. Breaks SCHED-GATES."""

    def _schedulable(self, submitted: Submitted) -> bool:
        return not (submitted.node or submitted.foreign)


class MissedDeleteIgnored(Scheduler, Defect, trait=Trait.MISSED_DELETE_IGNORED):
    """The handlers of pods cannot unpack such a deletion. Breaks SCHED-MISSED-DELETE."""

    _lost = fresh(dict[str, Submitted])

    def lose(self, uid: str) -> None:
        self._lost[uid] = self.pods.pop(uid)

    def _look_up(self, pod: Pod) -> Submitted | None:
        """A worker still finds the pod, although the API server does not."""
        if pod.uid not in self._lost:
            return super()._look_up(pod)
        self.pods[pod.uid] = self._lost[pod.uid]
        found = super()._look_up(pod)
        del self.pods[pod.uid]
        return found


class BinderEditsCachedPod(Scheduler, Defect, trait=Trait.BINDER_EDITS_CACHED_POD):
    """The binder writes the node into the informer's pod. The next news of it then looks like the
    arrival of a pod, which skips its backoff, or like an edit of a bound one.
    Breaks SCHED-BIND-REFUSED."""

    _look_bound = fresh(set[Submitted])

    def _reserve(self, name: str, pod: Pod, cpu: int) -> bool:
        if submitted := self._current(pod):
            self._look_bound.add(submitted)
        return super()._reserve(name, pod, cpu)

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


class LostAnswerFreesRoom(Scheduler, Defect, trait=Trait.LOST_ANSWER_FREES_ROOM):
    """Any error undoes a bind, and the pod is tried as if unbound. Breaks SCHED-ANSWER-LOST."""

    def _shows_as_bound(self, pod: Pod) -> bool:
        return False

    def _look_up(self, pod: Pod) -> Submitted | None:
        return self.pods[pod.uid] if super()._shows_as_bound(pod) else super()._look_up(pod)


class WorkerOutrunsBinder(Scheduler, Defect, trait=Trait.WORKER_OUTRUNS_BINDER):
    """A worker does not wait for the binder. Here its second snapshot in a row misses the first
    result, and it has tried the other pods before the loser is back. Breaks SCHED-HIGHER-FIRST."""

    _in_a_row = fresh(list[Pod])

    def tick(self) -> None:
        self._in_a_row.clear()
        super().tick()
        for loser in self._in_a_row[1:2]:
            super()._retry_urgently(loser)
            super().tick()

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        self._in_a_row.append(pod)
        return super()._claim(pod, cpu, {} if len(self._in_a_row) == 2 else choices)

    def _retry_urgently(self, pod: Pod) -> None:
        if len(self._in_a_row) != 2:
            super()._retry_urgently(pod)


class WatchOutrunsBinder(Scheduler, Defect, trait=Trait.WATCH_OUTRUNS_BINDER):
    """News of a refused bind comes while the pod still holds its room. It is tried, turned away and
    made urgent. Here each refusal loses, until a second pod has a bind. Breaks SCHED-PRIORITY."""

    def _undo_bind(self, queued: QueuedPod, pod: Pod, message: str) -> None:
        super()._undo_bind(queued, pod, message)
        if list(self.binds) == [pod.uid] and self.queue.get(pod.key) is queued:
            self.queue.update(queued.pod, replace(queued.pod, urgency=URGENT))
