"""The bugs of Volcano's agent scheduler in what it keeps about nodes."""

import sys
from collections import Counter
from functools import cached_property

from vcspec_reference.calls import Task
from vcspec_reference.overrides import Halt
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.binder import Candidates, Node
from vcspec_reference.scheduler.scheduler import Scheduler, Submitted

_BUSY_LOOP = 50  # attempts at one pod while no time passes


class _Incremental(Scheduler):
    """A snapshot copies a node again only after a bind, an edit, or news of a pod bound to it."""

    @cached_property
    def _news(self) -> Counter[str | None]:
        return Counter()

    def _version(self, name: str) -> tuple[Node, int, int]:
        return self.nodes[name], self.nodes[name].generation, self._news[name]

    def edit_node(self, name: str, cpu: int) -> None:
        self._news[name] += 1
        super().edit_node(name, cpu)

    def _count(self, submitted: Submitted, node: str) -> None:
        self._news[node] += 1
        super()._count(submitted, node)

    def remove(self, uid: str) -> None:
        self._news[self.pods[uid].node] += 1
        super().remove(uid)


class _Spinning(Scheduler):
    """An urgent retry has no backoff, so a pod that loses every time stops the clock."""

    _instant = 0

    @cached_property
    def _losses(self) -> Counter[str]:
        return Counter()

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        if self._instant != (now := self.queue.config.clock.now()):
            self._instant = now
            self._losses.clear()
        self._losses[pod.uid] += 1
        if self._losses[pod.uid] > _BUSY_LOOP:
            raise Halt("a busy loop on a pod that the binder always turns away")
        return super()._claim(pod, cpu, choices)


class RefusedBindHidesRoom(_Incremental, Scheduler, trait=Trait.REFUSED_BIND_HIDES_ROOM):
    """A refusal is no news of the node, so snapshots miss it. Breaks SCHED-BIND-REFUSED."""

    @cached_property
    def _seen(self) -> dict[tuple[Node, int, int], int]:
        return {}

    def _room(self, name: str, node: Node) -> int:
        return self._seen.setdefault(self._version(name), super()._room(name, node))


class ReturnedNodeLooksOld(_Incremental, Scheduler, trait=Trait.RETURNED_NODE_LOOKS_OLD):
    """A deleted node stays in the list of changed ones, and the next snapshot copies it over its
    successor. Breaks SCHED-NODE-RETURNS."""

    @cached_property
    def _last_copied(self) -> dict[tuple[Node, int, int], Node]:
        return {}

    @cached_property
    def _gone_unseen(self) -> dict[str, Node]:
        return {}

    def _retire(self, name: str) -> Node:
        node = super()._retire(name)
        self._gone_unseen.setdefault(name, node)
        return node

    def _snapshot(self) -> dict[str, Node]:
        for name in self._gone_unseen.keys() & self.nodes:
            self._last_copied[self._version(name)] = self._gone_unseen[name]
        self._gone_unseen.clear()
        return {
            name: self._last_copied.get(self._version(name), n) for name, n in self.nodes.items()
        }


class _StillBinding(Scheduler):
    """The task of a pod that this process has bound stays cached as one that is being bound."""

    @cached_property
    def _bound_here(self) -> dict[str, bool]:
        return {}  # by UID: whether that task also stands in for the pod's later versions

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        self._bound_here[pod.uid] = bool(self._current(pod))
        return super()._bind(queued, pod, node)


class FinishedPodKeepsRoom(_StillBinding, Scheduler, trait=Trait.FINISHED_POD_KEEPS_ROOM):
    """A pod's cached task never learns that it has ended. Breaks SCHED-FINISHED-POD."""

    def _needs_room(self, submitted: Submitted) -> bool:
        return self._bound_here.get(submitted.pod.uid) or super()._needs_room(submitted)


class ShrunkNodeSpins(_StillBinding, _Spinning, Scheduler, trait=Trait.SHRUNK_NODE_SPINS):
    """A node's copy leaves out a cached task that does not fit, and so shows room that the binder
    will not give. Breaks SCHED-SURVIVES."""

    def _load(self, node: Node) -> int:
        if node.free >= 0:
            return super()._load(node)
        load = sum(cpu for uid, cpu in node.pods.items() if uid not in self._bound_here)
        for uid, cpu in node.pods.items():
            load += cpu if uid in self._bound_here and load + cpu <= node.cpu else 0
        return load


class NodeForgetsPods(Scheduler, trait=Trait.NODE_FORGETS_PODS):
    """A node's pods go with it, until there is news of each. Breaks SCHED-NO-OVERCOMMIT."""

    def remove_node(self, name: str) -> None:
        super().remove_node(name)
        del self._left_behind[name]


class OrphanPodCrashes(Scheduler, trait=Trait.ORPHAN_POD_CRASHES):
    """News of a pod makes up an empty entry for its missing node, which no snapshot can copy.
    Breaks SCHED-SURVIVES."""

    @cached_property
    def _made_up(self) -> set[str]:
        return set()

    def _on_orphan(self, node: str) -> None:
        """The binder takes the entry for a node with room for anything."""
        pods = self._left_behind.pop(node)
        self.nodes[node] = Node(sys.maxsize, sum(pods.values()), pods)
        self._made_up.add(node)

    def add_node(self, name: str, cpu: int) -> None:
        if name not in self._made_up:
            super().add_node(name, cpu)
            return
        self._made_up.remove(name)
        self.nodes[name].cpu = 0
        self.edit_node(name, cpu)

    def take_over(self, stopped: Scheduler) -> None:
        assert isinstance(stopped, OrphanPodCrashes)
        for name in stopped._made_up:
            del stopped.nodes[name]
        super().take_over(stopped)

    def _attempt(self, queued: QueuedPod, submitted: Submitted) -> Task:
        if self._made_up:
            raise Halt("a nil pointer in the snapshot of a node that is gone")
        return super()._attempt(queued, submitted)


class NameClashSpins(_Spinning, Scheduler, trait=Trait.NAME_CLASH_SPINS):
    """A node takes one pod of each name. Breaks SCHED-SURVIVES."""

    @cached_property
    def _last_taken(self) -> dict[tuple[str, str], str]:
        return {}  # the UID, by node and pod name

    def _takes(self, name: str, pod: Pod, cpu: int) -> bool:
        if not super()._takes(name, pod, cpu):
            return False
        if self._last_taken.get((name, pod.key)) in self.nodes[name].pods:
            return False
        self._last_taken[name, pod.key] = pod.uid
        return True


class BindRecordSpins(_Spinning, Scheduler, trait=Trait.BIND_RECORD_SPINS):
    """The binder records the generation that the worker saw, which may be a predecessor's, and
    takes only later ones. Breaks SCHED-SURVIVES."""

    @cached_property
    def _records(self) -> dict[Node | None, int]:
        return {}

    def _choose(self, choices: Candidates) -> str | None:
        records = {name: self._records.get(self.nodes.get(name), -1) for name in choices}
        return next((name for name, seen in choices.items() if seen > records[name]), None)

    def _reserve(self, name: str, pod: Pod, cpu: int, generation: int) -> None:
        self._records[self.nodes[name]] = generation
        super()._reserve(name, pod, cpu, generation)
