"""Nodes, and the binder that keeps workers with old snapshots from overfilling them."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Node:
    free: int
    pods: dict[str, int] = field(default_factory=dict)  # UID -> cpu, bound or about to be
    generation: int = 0  # how many binds it has been given

    def reserve(self, uid: str, cpu: int) -> None:
        self.release(uid)
        self.pods[uid] = cpu
        self.free -= cpu

    def release(self, uid: str) -> None:
        self.free += self.pods.pop(uid, 0)


@dataclass(frozen=True)
class Candidate:
    """A node as a worker's snapshot showed it."""

    name: str
    generation: int


def candidates(nodes: dict[str, Node], cpu: int) -> list[Candidate]:
    """SCHED-BIND: the nodes with room. Which of them is best is not specified."""
    return [Candidate(name, node.generation) for name, node in nodes.items() if node.free >= cpu]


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
