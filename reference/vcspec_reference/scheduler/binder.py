"""Nodes, and the binder that keeps workers with old snapshots from overfilling them."""

from dataclasses import dataclass, field

# The nodes that had room in a worker's snapshot, each with its generation then.
Candidates = dict[str, int]


@dataclass(eq=False)
class Node:
    cpu: int
    used: int = 0
    pods: dict[str, int] = field(default_factory=dict)  # UID -> cpu, bound or about to be
    generation: int = 0  # how many binds it has been given

    @property
    def free(self) -> int:
        """A node that has shrunk may have less than none. (SCHED-NODE-RESIZED)"""
        return self.cpu - self.used

    def hold(self, uid: str, cpu: int) -> None:
        """A pod holds its room once, from the moment that it is given the node."""
        self.release(uid)
        self.pods[uid] = cpu
        self.used += cpu

    def release(self, uid: str) -> None:
        """Whatever room the pod held is free again."""
        self.used -= self.pods.pop(uid, 0)


def first_without_conflict(nodes: dict[str, Node], choices: Candidates) -> str | None:
    """The first choice that has had no bind since the snapshot, as one that is gone has not.
    (SCHED-CONFLICT)"""
    for name, generation in choices.items():
        if name not in nodes or nodes[name].generation in (0, generation):
            return name
    return None
