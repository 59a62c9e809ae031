"""The bugs of Volcano's agent scheduler in what it keeps about nodes."""

import sys
from collections import Counter
from dataclasses import replace

from vcspec_reference.calls import Task
from vcspec_reference.defects.defect import Defect, Halt, fresh
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.pods import Pod, QueuedPod
from vcspec_reference.scheduler.node import Node
from vcspec_reference.scheduler.scheduler import Candidates, Scheduler, Submitted

_BUSY_LOOP = 50  # attempts at one pod while no time passes

_Version = tuple[Node, int, int]


class _Incremental(Scheduler, Defect):
    """A snapshot copies a node again only after a bind, an edit, or news of a pod bound to it."""

    _news = fresh(Counter[str | None])

    def _version(self, name: str) -> _Version:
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


class _Spinning(Scheduler, Defect):
    """An urgent retry has no backoff, so a pod that loses every time stops the clock."""

    _losses = fresh(Counter[tuple[str, int]])  # by UID and instant

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        attempt = pod.uid, self.queue.config.clock.now()
        self._losses[attempt] += 1
        if self._losses[attempt] > _BUSY_LOOP:
            raise Halt("a busy loop on a pod that the binder always turns away", "hang")
        return super()._claim(pod, cpu, choices)


class _StillBinding(Scheduler, Defect):
    """The task of a pod that this process has bound stays cached as one that is being bound."""

    # By UID: whether that task also stands in for the pod's later versions.
    _bound_here = fresh(dict[str, bool])

    def _bind(self, queued: QueuedPod, pod: Pod, node: str) -> Task:
        self._bound_here[pod.uid] = bool(self._current(pod))
        return super()._bind(queued, pod, node)


class ReturnedNodeLooksOld(_Incremental, trait=Trait.RETURNED_NODE_LOOKS_OLD):
    """A deleted node stays in the list of changed ones, and the next snapshot copies it over its
    successor. Breaks SCHED-NODE-RETURNS."""

    _last_copied = fresh(dict[_Version, Node])
    _gone_unseen = fresh(dict[str, Node])

    def remove_node(self, name: str) -> None:
        self._gone_unseen.setdefault(name, self.nodes[name])
        super().remove_node(name)

    def _snapshot(self) -> dict[str, Node]:
        for name in self._gone_unseen.keys() & self.nodes:
            self._last_copied[self._version(name)] = self._gone_unseen[name]
        self._gone_unseen.clear()
        copies = super()._snapshot().items()
        return {name: self._last_copied.get(self._version(name), copy) for name, copy in copies}


class ShrunkNodeSpins(_StillBinding, _Spinning, trait=Trait.SHRUNK_NODE_SPINS):
    """A node's copy leaves out a cached task that does not fit, and so shows room that the binder
    will not give. Breaks SCHED-SURVIVES."""

    def _snapshot(self) -> dict[str, Node]:
        copies = super()._snapshot().items()
        return {name: self._refilled(copy) if copy.free < 0 else copy for name, copy in copies}

    def _refilled(self, node: Node) -> Node:
        used = sum(cpu for uid, cpu in node.pods.items() if uid not in self._bound_here)
        for uid, cpu in node.pods.items():
            used += cpu if uid in self._bound_here and used + cpu <= node.cpu else 0
        return replace(node, used=used)


class RefusedBindHidesRoom(_Incremental, trait=Trait.REFUSED_BIND_HIDES_ROOM):
    """A refusal is no news of the node, so snapshots miss it. Breaks SCHED-BIND-REFUSED."""

    _seen = fresh(dict[_Version, Node])

    def _snapshot(self) -> dict[str, Node]:
        copies = super()._snapshot().items()
        return {name: self._seen.setdefault(self._version(name), copy) for name, copy in copies}


class FinishedPodKeepsRoom(_StillBinding, trait=Trait.FINISHED_POD_KEEPS_ROOM):
    """A pod's cached task never learns that it has ended. Breaks SCHED-FINISHED-POD."""

    def _count(self, submitted: Submitted, node: str) -> None:
        stale = submitted.finished and self._bound_here.get(submitted.pod.uid)
        super()._count(replace(submitted, finished=False) if stale else submitted, node)


class NodeForgetsPods(Scheduler, Defect, trait=Trait.NODE_FORGETS_PODS):
    """A node's pods go with it, until there is news of each. Breaks SCHED-NO-OVERCOMMIT."""

    def remove_node(self, name: str) -> None:
        super().remove_node(name)
        del self._left_behind[name]


class OrphanPodCrashes(Scheduler, Defect, trait=Trait.ORPHAN_POD_CRASHES):
    """News of a pod makes up an empty entry for its missing node, which no snapshot can copy.
    Breaks SCHED-SURVIVES."""

    _made_up = fresh(set[str])

    def _count(self, submitted: Submitted, node: str) -> None:
        """The binder takes the entry for a node with room for anything."""
        super()._count(submitted, node)
        if submitted.pod.uid in self._left_behind.get(node, ()):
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

    def _snapshot(self) -> dict[str, Node]:
        if self._made_up:
            raise Halt("a nil pointer in the snapshot of a node that is gone", "crash")
        return super()._snapshot()


class NameClashSpins(_Spinning, trait=Trait.NAME_CLASH_SPINS):
    """A node takes one pod of each name. Breaks SCHED-SURVIVES."""

    _last_taken = fresh(dict[tuple[str, str], str])  # the UID, by node and pod name

    def _reserve(self, name: str, pod: Pod, cpu: int) -> bool:
        if name in self.nodes and self._last_taken.get((name, pod.key)) in self.nodes[name].pods:
            return False
        if reserved := super()._reserve(name, pod, cpu):
            self._last_taken[name, pod.key] = pod.uid
        return reserved


class BindRecordSpins(_Spinning, trait=Trait.BIND_RECORD_SPINS):
    """The binder records the generation that the worker saw, which may be a predecessor's, and
    takes only later ones. Breaks SCHED-SURVIVES."""

    _records = fresh(dict[Node | None, int])

    def _first_without_conflict(self, choices: Candidates) -> str | None:
        records = {name: self._records.get(self.nodes.get(name), -1) for name in choices}
        return next((name for name, seen in choices.items() if seen > records[name]), None)

    def _claim(self, pod: Pod, cpu: int, choices: Candidates) -> str | None:
        if name := super()._claim(pod, cpu, choices):
            self._records[self.nodes[name]] = choices[name]
        return name


class HandlerOutrunsBinder(Scheduler, Defect, trait=Trait.HANDLER_OUTRUNS_BINDER):
    """The handler of bound pods sees the node that the binder has written into a pod, and counts
    the pod first. The binder turns it away, and nothing frees that room. Any bind can lose this
    race, and here each does. Breaks SCHED-BIND."""

    def _reserve(self, name: str, pod: Pod, cpu: int) -> bool:
        counted = replace(pod, uid=f"{pod.uid} in attempt {self.attempts[pod.uid]}")
        super()._reserve(name, counted, cpu)
        return False
