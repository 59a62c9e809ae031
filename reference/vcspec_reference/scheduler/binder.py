"""Nodes, and the binder that keeps workers with old snapshots from overfilling them."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Node:
    free: int
    pods: dict[str, int] = field(default_factory=dict)  # UID -> cpu, bound or about to be
    generation: int = 0  # how many binds it has been given
    seen_free: int | None = None  # as snapshots show it, until the cache announces a change

    def reserve(self, uid: str, cpu: int) -> None:
        self.release(uid, announce=True)
        self.pods[uid] = cpu
        self.free -= cpu

    def release(self, uid: str, announce: bool) -> None:
        self.free += self.pods.pop(uid, 0)
        if announce:
            self.seen_free = None

    def snapshot(self) -> int:
        if self.seen_free is None:
            self.seen_free = self.free
        return self.seen_free


@dataclass(frozen=True)
class Candidate:
    """A node as a worker's snapshot showed it."""

    name: str
    generation: int


def candidates(nodes: dict[str, Node], cpu: int) -> list[Candidate]:
    """SCHED-BIND: the nodes with room. Which of them is best is not specified."""
    return [Candidate(name, n.generation) for name, n in nodes.items() if n.snapshot() >= cpu]


def claim(nodes: dict[str, Node], choices: Iterable[Candidate], uid: str, cpu: int) -> str | None:
    """SCHED-CONFLICT, SCHED-NO-OVERCOMMIT: the first choice with no bind since the snapshot."""
    for choice in choices:
        node = nodes.get(choice.name)
        if node is None:
            return None
        if node.generation == choice.generation:
            node.generation += 1
            node.reserve(uid, cpu)
            return choice.name
    return None
