"""Nodes, and the binder that keeps workers with old snapshots from overfilling them."""

from dataclasses import dataclass, field

# The nodes that had room in a worker's snapshot, each with its generation then.
Candidates = dict[str, int]


@dataclass(eq=False)
class Node:
    free: int
    pods: dict[str, int] = field(default_factory=dict)  # UID -> cpu, bound or about to be
    generation: int = 0  # how many binds it has been given

    def reserve(self, uid: str, cpu: int) -> None:
        """A pod holds its room once, from the moment that it is given the node."""
        self.release(uid)
        self.generation += 1
        self.pods[uid] = cpu
        self.free -= cpu

    def release(self, uid: str) -> None:
        """Whatever room the pod held is free again."""
        self.free += self.pods.pop(uid, 0)


def claim(nodes: dict[str, Node], choices: Candidates, uid: str, cpu: int) -> str | None:
    """The pod gets the first choice that has had no bind since the snapshot, unless one before it
    is gone. (SCHED-CONFLICT, SCHED-NO-OVERCOMMIT)"""
    for name, generation in choices.items():
        if name not in nodes:
            return None
        if nodes[name].generation == generation:
            nodes[name].reserve(uid, cpu)
            return name
    return None
