"""The scheduler around the queue: workers, the binder, and what follows each kind of failure."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from vcspec_reference.calls import Faults, Reply, Task, resume, wait_for
from vcspec_reference.clock import Clock
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.events import Event
from vcspec_reference.queue.metrics import SchedulingQueue
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.node import Node

URGENT = "100"
FIT = "Fit"
HINTS = dict.fromkeys(("Node/Add", "Node/Update", "AssignedPod/Delete"), "queue")
HINTS["UnscheduledPod/Delete"] = "match"

# The nodes that had room in a worker's snapshot, each with its generation then.
Candidates = dict[str, int]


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


class Scheduler:
    """The owner reports the cluster's changes, and calls `tick` then and after `next_tick`."""

    def __init__(
        self,
        clock: Clock,
        traits: frozenset[Trait],
        workers: int,
        queue_class: type[SchedulingQueue] = SchedulingQueue,
    ) -> None:
        """The queue's order alone decides who is tried, a waiting pod reserves nothing, and new
        room wakes a rejected pod. (SCHED-PRIORITY, SCHED-NO-NOMINATION, SCHED-WAKE)"""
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
        traits |= {Trait.URGENCY_ORDER}
        self.queue = queue_class(QueueConfig(clock=clock, traits=traits, hints={FIT: HINTS}))

    def take_over(self, stopped: "Scheduler") -> None:
        """A scheduler that starts knows only what the API server lists: bound pods hold their room,
        and the others are new to its queue. (SCHED-RESTART)"""
        self.pods, self.faults = stopped.pods, stopped.faults
        self.attempts, self.binds = stopped.attempts, stopped.binds
        self.announced, self.prepared = stopped.announced, stopped.prepared
        self.nodes = {name: Node(node.cpu) for name, node in stopped.nodes.items()}
        for submitted in self.pods.values():
            if submitted.node:
                self._count(submitted, submitted.node)
            elif self._schedulable(submitted):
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
        self._left_behind[name] = dict(self.nodes.pop(name).pods)

    def submit(
        self, pod: Pod, cpu: int, gated: bool, foreign: bool = False, node: str | None = None
    ) -> None:
        """A new pod is queued if it is ours to place and has no scheduling gate, and holds room if
        it comes with a node. Only the scheduler can make it urgent. (SCHED-GATES,
        SCHED-OTHERS-PODS, SCHED-URGENCY-INTERNAL)"""
        pod, condition = replace(pod, urgency=None), "SchedulingGated" if gated else None
        submitted = Submitted(pod, cpu, gated, condition, node=node, foreign=foreign)
        self.pods[pod.uid] = submitted
        if node:
            self._count(submitted, node)
        elif self._schedulable(submitted):
            self.queue.add(pod)

    def edit(self, pod: Pod, ungate: bool) -> None:
        """An edit reaches the queue only while the pod is waiting for a node. (SCHED-BIND-ONCE)"""
        submitted = self.pods[pod.uid]
        old, submitted.pod = submitted.pod, pod
        was_schedulable = self._schedulable(submitted)
        submitted.gated &= not ungate
        if submitted.node:
            self._count(submitted, submitted.node)
        elif self._schedulable(submitted) and not was_schedulable:
            self.queue.add(pod)  # not every correct queue takes an Update of a new pod for an Add
        elif was_schedulable and not self._holds_room(pod.uid):
            self._on_edited(old, submitted)

    def finish(self, uid: str) -> None:
        """A bound pod that has ended stays, and gives up its room. (SCHED-FINISHED-POD)"""
        if (submitted := self.pods[uid]).node:
            submitted.finished = True
            self._count(submitted, submitted.node)

    def mark_deleted(self, uid: str) -> None:
        """The mark is an edit, which frees no room. It may wake the pod, for an idle worker to pop
        and not find. (SCHED-TERMINATING)"""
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

    def _schedulable(self, submitted: Submitted) -> bool:
        """Only an unbound pod that names this scheduler, and has no scheduling gate, is tried.
        (SCHED-OTHERS-PODS, SCHED-GATES)"""
        return not (submitted.node or submitted.foreign or submitted.gated)

    def _count(self, submitted: Submitted, node: str) -> None:
        """A bound pod holds room under its node's name until it ends, also if that node is gone.
        (SCHED-NO-OVERCOMMIT, SCHED-FINISHED-POD, SCHED-SURVIVES)"""
        if submitted.finished:
            self._release(submitted.pod.uid)
        elif node in self.nodes:
            self.nodes[node].hold(submitted.pod.uid, submitted.cpu)
        else:
            self._left_behind[node][submitted.pod.uid] = submitted.cpu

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
        """The queue gets the pod's new version, as urgent as the old. (SCHED-URGENCY-KEPT)"""
        new = submitted.pod
        if queued := self.queue.get(new.key):
            new = replace(new, urgency=queued.pod.urgency)
        self.queue.update(old, new)

    def _on_marked(self, submitted: Submitted) -> None:
        """A new condition moves no pod, and leaves the API server's copy in the queue."""
        if queued := self.queue.get(submitted.pod.key):
            queued.pod = submitted.pod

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
        queued.clear_rejectors()
        submitted = self._look_up(queued.pod)
        if submitted and self.faults.call("snapshot", queued.pod.key).status == "ok":
            yield from self._attempt(queued, submitted)
            yield from wait_for(self.faults.call("next", queued.pod.key))
        else:
            self._give_up(queued, retry=bool(submitted))

    def _look_up(self, pod: Pod) -> Submitted | None:
        """A worker finds a pod if the call succeeds, and the pod is still to be tried."""
        answered = self.faults.call("lookup", pod.key).status == "ok"
        submitted = self.pods.get(pod.uid)
        return submitted if answered and submitted and self._schedulable(submitted) else None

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
        choices = {name: n.generation for name, n in self._snapshot().items() if n.free >= cpu}
        yield from wait_for(self.faults.call("attempt", pod.key))
        if not choices:
            queued.rejectors = frozenset({FIT})
            self._return(queued)
            if not gated:  # SCHED-GATES
                self._mark(pod, "Unschedulable", message)
        elif node := self._claim(pod, cpu, choices):
            self._binding.append(self._bind(queued, pod, node))
        else:
            self._retry_urgently(pod)

    def _snapshot(self) -> dict[str, Node]:
        """A worker gets a copy of each node that there is now, with all the room that it has.
        (SCHED-NODE-RETURNS, SCHED-BIND-REFUSED, SCHED-NODE-RESIZED)"""
        return {name: Node(n.cpu, n.used, n.pods, n.generation) for name, n in self.nodes.items()}

    def _retry_urgently(self, pod: Pod) -> None:
        """A deleted pod is not retried, since its name may be another's. (SCHED-RETRY-IDENTITY)"""
        if pod.uid in self.pods:
            self.queue.add(replace(pod, urgency=URGENT))

    # The binder keeps workers with old snapshots from overfilling a node.

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        """A pod's flight ends when the binder takes it over. (SCHED-DONE-BEFORE-BIND)"""
        self.queue.done(pod.uid)
        name = self._first_without_conflict(choices)
        return name if name and self._reserve(name, pod, cpu) else None

    def _first_without_conflict(self, choices: Candidates) -> str | None:
        """The first choice that has had no bind since the snapshot, as one that is gone has not.
        (SCHED-CONFLICT)"""
        for name, generation in choices.items():
            if name not in self.nodes or self.nodes[name].generation in (0, generation):
                return name
        return None

    def _reserve(self, name: str, pod: Pod, cpu: int) -> bool:
        """The room is taken, unless the node has gone or shrunk since the snapshot. Every older
        snapshot conflicts from then on. (SCHED-NO-OVERCOMMIT)"""
        node = self.nodes.get(name)
        if node is None or node.free < cpu:
            return False
        node.hold(pod.uid, cpu)
        node.generation += 1
        return True

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        """A bind is sent only once the plugins have prepared for it. (SCHED-PRE-BIND)"""
        if self.faults.call("prebind", pod.key).status != "ok":
            self._undo_bind(queued, pod, "a plugin could not prepare the bind")
            return
        self.prepared.add(pod.uid)
        self.binds[pod.uid] += 1
        reply = self.faults.call("bind", pod.key, lambda: self._serve_bind(pod.uid, node))
        if (yield from wait_for(reply)).status == "ok" or self._shows_as_bound(pod):
            self._announce(pod, "Scheduled")
        else:
            self._undo_bind(queued, pod, f"bind to {node}: {reply.status}")

    def _shows_as_bound(self, pod: Pod) -> bool:
        """An error does not prove that the bind was not stored. (SCHED-ANSWER-LOST)"""
        return pod.uid in self.pods and bool(self.pods[pod.uid].node)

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
        if submitted is None or submitted.node or submitted.message == message:
            return
        if self.faults.call("status", pod.key).status == "ok":
            submitted.condition, submitted.message = reason, message
            self._on_marked(submitted)

    def _serve_bind(self, uid: str, node: str) -> Reply:
        """A bind succeeds unless its pod is gone, or has a node or a scheduling gate."""
        submitted = self.pods.get(uid)
        if submitted is None or submitted.gated or submitted.node:
            return Reply("conflict")
        submitted.node, submitted.condition = node, None
        self._count(submitted, node)
        self._on_bound(submitted)
        return Reply("ok")
