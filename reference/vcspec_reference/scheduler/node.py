"""A node, and the room that pods hold on it."""

from dataclasses import dataclass, field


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
        self.used -= self.pods.pop(uid, 0)
