"""The bugs of Volcano's agent scheduler."""

from functools import cached_property

from vcspec_reference.calls import Task
from vcspec_reference.overrides import Halt
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.binder import Candidates, Node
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
        return uid in self.pods and not self.pods[uid].node


class BinderEditsCachedPod(Scheduler, trait=Trait.BINDER_EDITS_CACHED_POD):
    """The binder writes the node into the informer's pod. The next news of it then looks like the
    arrival of a pod, which skips its backoff, or like an edit of a bound one.
    Breaks SCHED-BIND-REFUSED."""

    @cached_property
    def _look_bound(self) -> set[Submitted]:
        return set()

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        node = super()._claim(pod, cpu, choices)
        chosen = node or next(iter(choices)) not in self.nodes
        if chosen and (submitted := self._current(pod)):
            self._look_bound.add(submitted)
        return node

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


class RefusedBindHidesRoom(Scheduler, trait=Trait.REFUSED_BIND_HIDES_ROOM):
    """Snapshots see a node afresh after a new bind or news of a bound pod, but not after a refusal.
    Breaks SCHED-BIND-REFUSED."""

    @cached_property
    def _seen(self) -> dict[Node, dict[int, int]]:
        return {}  # the room that was seen at each generation

    def _room(self, node: Node) -> int:
        return self._seen.setdefault(node, {}).setdefault(node.generation, node.free)

    def edit(self, pod: Pod, ungate: bool) -> None:
        if self.pods[pod.uid].node:
            self._seen.clear()
        super().edit(pod, ungate)

    def remove(self, uid: str) -> None:
        if self.pods[uid].node:
            self._seen = {node: seen for node, seen in self._seen.items() if uid not in node.pods}
        super().remove(uid)


class OrphanPodCrashes(Scheduler, trait=Trait.ORPHAN_POD_CRASHES):
    """News of a pod makes up an empty entry for its missing node, which no snapshot can copy.
    Breaks SCHED-SURVIVES."""

    @cached_property
    def _made_up(self) -> set[str | None]:
        return set()

    def _on_orphan(self, submitted: Submitted) -> None:
        self._made_up.add(submitted.node)

    def _attempt(self, queued: QueuedPod, submitted: Submitted) -> Task:
        if self._made_up - self.nodes.keys():
            raise Halt("a nil pointer in the snapshot of a node that is gone")
        return super()._attempt(queued, submitted)


class NameClashSpins(Scheduler, trait=Trait.NAME_CLASH_SPINS):
    """A node takes one pod of each name, and a pod that it refuses is retried as urgent.
    Breaks SCHED-SURVIVES."""

    @cached_property
    def _being_bound(self) -> set[tuple[str, str]]:
        return set()

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        if (node, pod.key) in self._being_bound:
            raise Halt("a busy loop on a pod whose name is being bound")
        self._being_bound.add((node, pod.key))
        yield from super()._bind(queued, pod, node)
        self._being_bound.remove((node, pod.key))
