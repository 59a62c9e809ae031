"""The scheduler around the queue: workers, the binder, and what follows each kind of failure."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from vcspec_reference.calls import Faults, Reply, Task, resume, wait_for
from vcspec_reference.clock import Clock
from vcspec_reference.overrides import Overridable
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.events import Event
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.queue.scheduling_queue import SchedulingQueue
from vcspec_reference.scheduler.binder import Candidates, Node, first_without_conflict

URGENT = "100"
FIT = "Fit"
HINTS = dict.fromkeys(("Node/Add", "Node/Update", "AssignedPod/Delete"), "queue")
HINTS["UnscheduledPod/Delete"] = "match"


@dataclass(slots=True, eq=False)
class Submitted:
    """A pod as the API server has it."""

    pod: Pod
    cpu: int
    gated: bool
    condition: str | None  # why PodScheduled is False
    message: str = ""  # of that condition
    node: str | None = None
    finished: bool = False
    foreign: bool = False  # it names another scheduler

    @property
    def waits(self) -> bool:
        """Only an unbound pod that names this scheduler is its to place. (SCHED-OTHERS-PODS)"""
        return not self.node and not self.foreign


class Scheduler(Overridable):
    """The owner reports the cluster's changes, and calls `tick` then and after `next_tick`."""

    _hint_plugin = FIT

    def __init__(self, clock: Clock, traits: frozenset[Trait], workers: int) -> None:
        """The queue's order alone decides who is tried, a waiting pod reserves nothing, and new
        room wakes a rejected pod. (SCHED-PRIORITY, SCHED-NO-NOMINATION, SCHED-WAKE)"""
        self._apply_overrides(traits)
        self.pods: dict[str, Submitted] = {}
        self.nodes: dict[str, Node] = {}
        self._left_behind: defaultdict[str, dict[str, int]] = defaultdict(dict)  # as Node.pods
        self.faults = Faults()
        self.attempts: Counter[str] = Counter()
        self.binds: Counter[str] = Counter()
        self.announced: dict[str, frozenset[str]] = {}  # the reasons of each pod's events
        self.prepared: set[str] = set()  # by the plugins, for a bind
        self._size = workers
        self._workers: list[Task] = []
        self._binding: list[Task] = []
        hints = {self._hint_plugin: HINTS}
        self.queue = SchedulingQueue(
            QueueConfig(clock=clock, traits=traits | {Trait.URGENCY_ORDER}, hints=hints)
        )

    def take_over(self, stopped: "Scheduler") -> None:
        """A scheduler that starts knows only what the API server lists: bound pods hold their room,
        and the others are new to its queue. (SCHED-RESTART)"""
        self.pods, self.faults = stopped.pods, stopped.faults
        self.attempts, self.binds = stopped.attempts, stopped.binds
        self.announced, self.prepared = stopped.announced, stopped.prepared
        self.nodes = {name: Node(node.cpu) for name, node in stopped.nodes.items()}
        for uid, submitted in self.pods.items():
            if submitted.node:
                self._count(submitted, submitted.node)
            elif self._schedulable(uid):
                self.queue.add(submitted.pod)

    # The cluster changes.

    def add_node(self, name: str, cpu: int) -> None:
        """A new node holds the pods that are still bound to its name, and wakes the parked ones.
        (SCHED-NODE-RETURNS, SCHED-WAKE)"""
        pods = self._left_behind.pop(name, {})
        self.nodes[name] = Node(cpu, sum(pods.values()), pods)
        self.queue.event(Event("Node", "Add"))

    def edit_node(self, name: str, cpu: int) -> None:
        """A node keeps its pods, and wakes the parked ones if it grows. (SCHED-NODE-RESIZED)"""
        before, self.nodes[name].cpu = self.nodes[name].cpu, cpu
        if cpu > before:
            self.queue.event(Event("Node", "Update"))

    def remove_node(self, name: str) -> None:
        """A node that goes is no longer a candidate, and its pods stay bound. (SCHED-NODE-GONE)"""
        self._left_behind[name] = dict(self._retire(name).pods)

    def _retire(self, name: str) -> Node:
        """No later snapshot has the node."""
        return self.nodes.pop(name)

    def submit(
        self, pod: Pod, cpu: int, gated: bool, foreign: bool = False, node: str | None = None
    ) -> None:
        """A new pod is queued if it is ours to place and has no scheduling gate, and holds room if
        it comes with a node. (SCHED-GATES, SCHED-OTHERS-PODS)"""
        pod, condition = self._without_urgency(pod), "SchedulingGated" if gated else None
        self.pods[pod.uid] = Submitted(pod, cpu, gated, condition, node=node, foreign=foreign)
        if node:
            self._count(self.pods[pod.uid], node)
        elif self._schedulable(pod.uid):
            self.queue.add(pod)

    def edit(self, pod: Pod, ungate: bool) -> None:
        """An edit reaches the queue only while the pod is waiting for a node. (SCHED-BIND-ONCE)"""
        submitted = self.pods[pod.uid]
        old, submitted.pod = submitted.pod, pod
        was_schedulable = self._schedulable(pod.uid)
        submitted.gated &= not ungate
        if submitted.node:
            self._count(submitted, submitted.node)
        if self._schedulable(pod.uid) and not was_schedulable:
            self.queue.add(pod)  # not every correct queue takes an Update of a new pod for an Add
        elif self._schedulable(pod.uid) and not self._holds_room(pod.uid):
            self._on_edited(old, submitted)

    def finish(self, uid: str) -> None:
        """A bound pod that has ended stays, and gives up its room. (SCHED-FINISHED-POD)"""
        if (submitted := self.pods[uid]).node:
            submitted.finished = True
            self._count(submitted, submitted.node)

    def mark_deleted(self, uid: str) -> None:
        """The mark is an edit, which may wake the pod, for an idle worker to pop and not find."""
        self.edit(self.pods[uid].pod, ungate=False)
        self.queue.event(Event("UnscheduledPod", "Delete", uid))
        if len(self._workers) < self._size and (queued := self.queue.pop()):
            self._workers.append(self._work(queued))

    def remove(self, uid: str) -> None:
        """A bound pod gives up its room; a bind that is under way keeps it until it is answered."""
        submitted = self.pods.pop(uid)
        if submitted.node:
            self._release(uid)
        else:
            self.queue.delete(submitted.pod)

    def lose(self, uid: str) -> None:
        """A deletion that only a new list shows is like any other. (SCHED-MISSED-DELETE)"""
        self.remove(uid)

    def _cached(self, uid: str) -> Submitted | None:
        """The scheduler knows the pods that exist."""
        return self.pods.get(uid)

    def _without_urgency(self, pod: Pod) -> Pod:
        """Only the scheduler can make a pod urgent. (SCHED-URGENCY-INTERNAL)"""
        return replace(pod, urgency=None)

    def _schedulable(self, uid: str) -> bool:
        """Only a pod that waits, and has no scheduling gate, is tried. (SCHED-GATES)"""
        submitted = self._cached(uid)
        return bool(submitted and submitted.waits and not submitted.gated)

    def _count(self, submitted: Submitted, node: str) -> None:
        """A bound pod holds room under its node's name. (SCHED-NO-OVERCOMMIT)"""
        if not self._needs_room(submitted):
            self._release(submitted.pod.uid)
        elif node in self.nodes:
            self.nodes[node].hold(submitted.pod.uid, submitted.cpu)
        else:
            self._left_behind[node][submitted.pod.uid] = submitted.cpu
            self._on_orphan(node)

    def _needs_room(self, submitted: Submitted) -> bool:
        """A pod needs room until it has succeeded or failed. (SCHED-FINISHED-POD)"""
        return not submitted.finished

    def _holds_room(self, uid: str) -> bool:
        """A pod holds room from the start of its bind. (SCHED-BIND-ONCE)"""
        tables = [*(node.pods for node in self.nodes.values()), *self._left_behind.values()]
        return any(uid in pods for pods in tables)

    def _release(self, uid: str) -> None:
        """Room that is given up wakes the parked pods. (SCHED-WAKE)"""
        for pods in self._left_behind.values():
            pods.pop(uid, None)
        for node in self.nodes.values():
            node.release(uid)
        self.queue.event(Event("AssignedPod", "Delete"))

    # The watch brings news of a pod.

    def _on_edited(self, old: Pod, submitted: Submitted) -> None:
        """The queue gets the pod's new version."""
        self.queue.update(old, self._with_queued_urgency(submitted.pod))

    def _with_queued_urgency(self, pod: Pod) -> Pod:
        """A new version of a queued pod is as urgent as the old. (SCHED-URGENCY-KEPT)"""
        queued = self.queue.get(pod.key)
        return replace(pod, urgency=queued.pod.urgency) if queued else pod

    def _on_marked(self, submitted: Submitted) -> None:
        """A new condition moves no pod, and leaves the API server's copy in the queue."""
        if queued := self.queue.get(submitted.pod.key):
            queued.pod = submitted.pod

    def _on_orphan(self, node: str) -> None:
        """News of a pod whose node is gone changes nothing. (SCHED-SURVIVES)"""

    def _on_bound(self, submitted: Submitted) -> None:
        """A bound pod is not in the queue."""
        self.queue.delete(submitted.pod)

    # Workers.

    def next_tick(self) -> int | None:
        """In how many milliseconds `tick` next has work to do, if nothing else happens."""
        return self.queue.next_tick()

    def tick(self) -> None:
        """Each free worker takes a pod, and a slow one holds up no other. (SCHED-WORKERS)"""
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
        """A worker tries its pod if it finds the pod and can take a snapshot, or else gives up."""
        uid, key = queued.pod.uid, queued.pod.key
        queued.clear_rejectors()
        found = self.faults.call("lookup", key).status == "ok" and self._schedulable(uid)
        submitted = self._cached(uid)
        if submitted and found and self.faults.call("snapshot", key).status == "ok":
            yield from self._attempt(queued, submitted)
            yield from wait_for(self.faults.call("next", key))
        else:
            self._give_up(queued, retry=found)

    def _give_up(self, queued: QueuedPod, retry: bool) -> None:
        """A pod that is given up does not stay in flight. (SCHED-NOT-STRANDED)"""
        if retry:
            self._return(queued)
        else:
            self.queue.done(queued.pod.uid)

    def _attempt(self, queued: QueuedPod, submitted: Submitted) -> Task:
        """A pod is bound to any node with room, rejected if there is none, or retried as urgent if
        it loses them all. (SCHED-BIND, SCHED-PARK, SCHED-URGENT-RETRY)"""
        pod, cpu, gated = submitted.pod, submitted.cpu, submitted.gated
        message = f"Insufficient cpu on {len(self.nodes)} nodes" if self.nodes else "no nodes"
        self.attempts[pod.uid] += 1
        nodes = self._snapshot().items()
        choices = {name: node.generation for name, node in nodes if self._room(name, node) >= cpu}
        yield from wait_for(self.faults.call("attempt", pod.key))
        if not choices:
            self._reject(queued)
            if not gated:  # SCHED-GATES
                self._mark(pod, "Unschedulable", message)
        elif node := self._claim(pod, cpu, choices):
            self._binding.append(self._bind(queued, pod, node))
        elif self._deserves_retry(pod):
            self.queue.add(replace(pod, urgency=URGENT))

    def _snapshot(self) -> dict[str, Node]:
        """A snapshot shows the nodes that there are now. (SCHED-NODE-RETURNS)"""
        return self.nodes

    def _room(self, name: str, node: Node) -> int:
        """A snapshot shows all the room that a node has. (SCHED-BIND-REFUSED)"""
        return node.cpu - self._load(node)

    def _load(self, node: Node) -> int:
        """Every pod on a node counts, also if it no longer fits there. (SCHED-NODE-RESIZED)"""
        return node.used

    def _reject(self, queued: QueuedPod) -> None:
        """A pod that fits nowhere returns with a rejector, so that it is parked. (SCHED-PARK)"""
        queued.rejectors = self._rejectors(queued.pod)
        self._return(queued)

    def _rejectors(self, pod: Pod) -> frozenset[str]:
        """The plugin that rejects a pod is the one that has the hints. (SCHED-WAKE)"""
        return frozenset({FIT})

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        """A pod's flight ends when the binder takes it over. (SCHED-DONE-BEFORE-BIND)"""
        self.queue.done(pod.uid)
        name = self._choose(choices)
        if name is None or not self._takes(name, pod, cpu):
            return None
        self._reserve(name, pod, cpu, choices[name])
        return name

    def _choose(self, choices: Candidates) -> str | None:
        """The binder goes by conflicts alone. (SCHED-CONFLICT)"""
        return first_without_conflict(self.nodes, choices)

    def _takes(self, name: str, pod: Pod, cpu: int) -> bool:
        """The node may have gone or shrunk since the snapshot. (SCHED-NO-OVERCOMMIT)"""
        return name in self.nodes and self.nodes[name].free >= cpu

    def _reserve(self, name: str, pod: Pod, cpu: int, generation: int) -> None:
        """The room is taken, and results of that generation conflict from now on."""
        self.nodes[name].hold(pod.uid, cpu)
        self.nodes[name].generation += 1

    def _deserves_retry(self, pod: Pod) -> bool:
        """A deleted pod is not retried, since its name may be another's. (SCHED-RETRY-IDENTITY)"""
        return pod.uid in self.pods

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        """A bind is sent only once the plugins have prepared for it. (SCHED-PRE-BIND)"""
        if self.faults.call("prebind", pod.key).status != "ok":
            self._undo_bind(queued, pod, "a plugin could not prepare the bind")
            return
        self.prepared.add(pod.uid)
        self.binds[pod.uid] += 1
        reply = self.faults.call("bind", pod.key, lambda: self._serve_bind(pod.uid, node))
        if (yield from wait_for(reply)).status != "ok":
            self._undo_bind(queued, pod, f"bind to {node}: {reply.status}")
        else:
            self._announce(pod, "Scheduled")

    def _undo_bind(self, queued: QueuedPod, pod: Pod, message: str) -> None:
        """A pod whose bind fails gives up all that it holds, and backs off.
        (SCHED-BIND-REFUSED, SCHED-PRE-BIND)"""
        self.prepared.discard(pod.uid)
        self._release(pod.uid)
        self._return(queued)
        self._mark(pod, "SchedulerError", message)

    def _return(self, queued: QueuedPod) -> None:
        """A pod returns in its newest version, and not once deleted. (SCHED-RETURN-LATEST)"""
        if submitted := self.pods.get(queued.pod.uid):
            queued.pod = submitted.pod
            self.queue.fail(queued)
        else:
            self.queue.done(queued.pod.uid)

    # The API server.

    def _current(self, pod: Pod) -> Submitted | None:
        """The stored pod, if `pod` is still its newest version."""
        submitted = self.pods.get(pod.uid)
        return submitted if submitted and submitted.pod is pod else None

    def _announce(self, pod: Pod, reason: str) -> None:
        """An event is recorded, whether or not the pod is still there. (SCHED-TELLS)"""
        self.announced[pod.uid] = self.announced.get(pod.uid, frozenset()) | {reason}

    def _mark(self, pod: Pod, reason: str, message: str) -> None:
        """A condition is written, unless it stands already or `pod` is out of date. If the write
        fails, the next attempt makes it again. (SCHED-TELLS)"""
        self._announce(pod, "FailedScheduling")
        submitted = self._current(pod)
        if submitted is None or submitted.message == message:
            return
        if self.faults.call("status", pod.key).status == "ok":
            submitted.condition, submitted.message = reason, message
            self._on_marked(submitted)

    def _serve_bind(self, uid: str, node: str) -> Reply:
        """A bind succeeds unless its pod is gone or has a scheduling gate."""
        submitted = self.pods.get(uid)
        if submitted is None or submitted.gated:
            return Reply("conflict")
        submitted.node, submitted.condition = node, None
        self._count(submitted, node)
        self._on_bound(submitted)
        return Reply("ok")
