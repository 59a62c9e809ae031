"""The scheduler around the queue: workers, the binder, and what follows each kind of failure."""

from collections import Counter
from dataclasses import dataclass, replace

from vcspec_reference.calls import Faults, Reply, Task, resume, wait_for
from vcspec_reference.clock import Clock
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.events import Event
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import SchedulingQueue
from vcspec_reference.scheduler.binder import Node, candidates, claim

URGENT = "100"
FIT = "Fit"


@dataclass(slots=True)
class Submitted:
    """A pod as the API server has it."""

    pod: Pod
    cpu: int
    gated: bool
    condition: str | None  # why PodScheduled is False
    message: str = ""  # of that condition
    node: str | None = None
    looks_bound: bool = False  # the binder has written a node into the informer's copy


class Scheduler:
    """The owner reports the cluster's changes, and calls `tick` then and after `next_tick`."""

    def __init__(self, clock: Clock, traits: frozenset[Trait], workers: int) -> None:
        self.pods: dict[str, Submitted] = {}
        self.nodes: dict[str, Node] = {}
        self.faults = Faults()
        self.attempts: Counter[str] = Counter()
        self.binds: Counter[str] = Counter()
        self.named_rejector: set[str] = set()  # pods that get one even from a scheduler naming none
        self._traits = traits
        self._size = workers
        self._workers: list[Task] = []
        self._binding: list[Task] = []
        # SCHED-WAKE: one wildcard hint, which always answers Queue.
        hints = {"" if Trait.HINT_HAS_NO_PLUGIN in traits else FIT: {"*/*": "queue"}}
        # SCHED-PRIORITY, SCHED-NO-NOMINATION: order decides; a waiting pod reserves nothing.
        self.queue = SchedulingQueue(
            QueueConfig(clock=clock, traits=traits | {Trait.URGENCY_ORDER}, hints=hints)
        )

    # The cluster changes.

    def add_node(self, name: str, cpu: int) -> None:
        self.nodes[name] = Node(cpu)
        self.queue.event(Event("Node", "Add"))

    def remove_node(self, name: str) -> None:
        del self.nodes[name]
        self.queue.event(Event("Node", "Delete"))

    def submit(self, pod: Pod, cpu: int, gated: bool) -> None:
        """SCHED-URGENCY-INTERNAL"""
        if Trait.SUBMITTED_URGENCY_COUNTS not in self._traits:
            pod = replace(pod, urgency=None)
        self.pods[pod.uid] = Submitted(pod, cpu, gated, "SchedulingGated" if gated else None)
        if self._schedulable(pod.uid):
            self.queue.add(pod)

    def edit(self, pod: Pod, ungate: bool) -> None:
        """SCHED-URGENCY-KEPT, SCHED-BIND-ONCE"""
        submitted = self.pods[pod.uid]
        old, submitted.pod = submitted.pod, pod
        submitted.gated &= not ungate
        if submitted.node:
            self._announce_nodes()
        in_bind = any(pod.uid in node.pods for node in self.nodes.values())
        if in_bind and Trait.UPDATE_IN_BIND_REQUEUES not in self._traits:
            return
        queued = self.queue.get(pod.key)
        if queued and Trait.UPDATE_DROPS_URGENCY not in self._traits:
            pod = replace(pod, urgency=queued.pod.urgency)
        if self._schedulable(pod.uid) and not self._taken_for_new(submitted):
            self.queue.update(old, pod)

    def remove(self, uid: str) -> None:
        """A bind that is under way keeps its room until it is answered."""
        submitted = self.pods.pop(uid)
        if submitted.node:
            self._release(uid, announce=True)
        else:
            self.queue.delete(submitted.pod)

    def _taken_for_new(self, updated: Submitted) -> bool:
        """An update that seems to take a pod's node away is handled as the arrival of a pod."""
        looked_bound, updated.looks_bound = updated.looks_bound, False
        if looked_bound:
            self.queue.add(updated.pod)
        return looked_bound

    def _schedulable(self, uid: str) -> bool:
        """SCHED-GATES"""
        submitted = self.pods.get(uid)
        if submitted is None or submitted.node:
            return False
        return not submitted.gated or Trait.BINDS_GATED_PODS in self._traits

    def _release(self, uid: str, announce: bool) -> None:
        for node in self.nodes.values():
            if uid in node.pods:
                node.release(uid, announce)
                self.queue.event(Event("AssignedPod", "Delete"))

    def _announce_nodes(self) -> None:
        """News of a pod on a node also brings a stale snapshot up to date."""
        for node in self.nodes.values():
            node.seen_free = None

    # Workers.

    def next_tick(self) -> int | None:
        return self.queue.next_tick()

    def tick(self) -> None:
        """SCHED-WORKERS"""
        self.queue.tick()
        self._workers = resume(self._workers)
        while True:
            while len(self._workers) < self._size and (queued := self.queue.pop()):
                self._workers += resume([self._work(queued)])
            # Binds are sent in batches, so the workers have run out of pods by then.
            under_way = len(self._binding)
            self._binding = resume(self._binding)
            if len(self._binding) == under_way:
                return

    def _work(self, queued: QueuedPod) -> Task:
        """SCHED-NOT-STRANDED"""
        uid, key = queued.pod.uid, queued.pod.key
        queued.clear_rejectors()
        strands = Trait.WORKER_STRANDS_POD in self._traits
        if self.faults.call("lookup", key).status != "ok" or not self._schedulable(uid):
            if not strands:
                self.queue.done(uid)
        elif self.faults.call("snapshot", key).status != "ok":
            if not strands:
                self._return(queued)
        else:
            yield from self._attempt(queued, self.pods[uid])
            yield from wait_for(self.faults.call("next", key))

    def _attempt(self, queued: QueuedPod, submitted: Submitted) -> Task:
        """SCHED-PARK"""
        pod = submitted.pod
        self.attempts[pod.uid] += 1
        choices, considered = candidates(self.nodes, submitted.cpu), len(self.nodes)
        yield from wait_for(self.faults.call("attempt", pod.key))
        if not choices:
            if Trait.NEVER_PARKS not in self._traits or pod.uid in self.named_rejector:
                queued.rejectors = frozenset({FIT})
            self._return(queued)
            if not submitted.gated:
                self._mark(pod, "Unschedulable", f"none of {considered} nodes has room")
            return
        node = claim(self.nodes, choices, pod.uid, submitted.cpu)
        self.queue.done(pod.uid)
        chosen = node or choices[0].name not in self.nodes
        if chosen and submitted.pod is pod and Trait.BINDER_EDITS_CACHED_POD in self._traits:
            submitted.looks_bound = True
        if node:
            self._binding.append(self._bind(queued, pod, node))
        elif pod.uid in self.pods or Trait.RETRY_OVERWRITES_SUCCESSOR in self._traits:
            self.queue.add(replace(pod, urgency=URGENT))  # SCHED-URGENT-RETRY, SCHED-RETRY-IDENTITY

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        """SCHED-DONE-BEFORE-BIND, SCHED-BIND-REFUSED"""
        uid = pod.uid
        self.binds[uid] += 1
        reply = yield from wait_for(
            self.faults.call("bind", pod.key, lambda: self._serve_bind(uid, node))
        )
        if reply.status != "ok":
            self._release(uid, announce=Trait.REFUSED_BIND_HIDES_ROOM not in self._traits)
            self._return(queued)
            self._mark(pod, "SchedulerError", f"bind to {node}: {reply.status}")

    def _mark(self, pod: Pod, reason: str, message: str) -> None:
        """Writes the condition, unless it stands already or `pod` is out of date."""
        submitted = self.pods.get(pod.uid)
        if submitted is None or submitted.pod is not pod or submitted.message == message:
            return
        submitted.condition, submitted.message = reason, message
        if not self._taken_for_new(submitted) and (queued := self.queue.get(pod.key)):
            queued.pod = pod  # the watch brings the API server's copy, which is never urgent

    def _serve_bind(self, uid: str, node: str) -> Reply:
        submitted = self.pods.get(uid)
        if submitted is None or submitted.gated:
            return Reply("conflict")
        submitted.node, submitted.condition = node, None
        if submitted.looks_bound:
            self._announce_nodes()
        else:
            self.queue.delete(submitted.pod)
        return Reply("ok")

    def _return(self, queued: QueuedPod) -> None:
        """SCHED-RETURN-LATEST"""
        uid = queued.pod.uid
        if Trait.UPDATE_IN_FLIGHT_LOST in self._traits:
            self.queue.fail(queued)
        elif uid in self.pods:
            queued.pod = self.pods[uid].pod
            self.queue.fail(queued)
        else:
            self.queue.done(uid)
