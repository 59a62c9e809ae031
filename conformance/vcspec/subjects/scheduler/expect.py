"""What a case may expect of a scheduler."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any

from vcspec.base import Arguments, Key, Mismatch, Reply, compare
from vcspec.base.values import Count, Name
from vcspec.subjects.queue.view import PLACES, QueueView
from vcspec.subjects.queue.view_expect import ViewExpect
from vcspec.subjects.scheduler.state import SchedulerState


class SchedulerExpect(ViewExpect):
    offered_by = {"binds": "api-log"} | dict.fromkeys(("attempts", *PLACES, "pods"), "queue-view")

    bound: list[Name] = []
    """Scheduler: pods that have a node."""
    unbound: list[Name] = []
    """Scheduler: pods that exist, and have none."""
    load: Annotated[dict[Name, Count], Key(kind="node")] = {}
    """Scheduler: how many pods are bound to each node."""
    conditions: dict[Name, str | None] = {}
    """Scheduler: the reason why each pod's PodScheduled condition is False, or null."""
    binds: dict[Name, Count] = {}
    """Scheduler: bind requests for each pod, refused ones included."""
    attempts: dict[Name, Count] = {}
    """Scheduler: scheduling attempts for each pod."""

    def needs(self) -> list[str]:
        return [*super().needs()] + ["queue-view"] * bool(self.absent)

    def mismatches(self, reply: Reply[SchedulerState]) -> Iterator[Mismatch]:
        state = reply["state"]
        yield from self._places(state)
        for wanted in ("bound", "unbound"):
            for pod in getattr(self, wanted):
                nodes = state["nodes"]
                found = "gone" if pod not in nodes else "bound" if nodes[pod] else "unbound"
                if found != wanted:
                    yield Mismatch(f"{pod} {wanted}", f"{pod} {found}")
        for node, count in self.load.items():
            yield from compare(f"pods on {node}", count, Counter(state["nodes"].values())[node])
        for pod, reason in self.conditions.items():
            yield from compare(f"condition of {pod}", reason, state["conditions"].get(pod))
        yield from self._compare(state, "binds", "attempts")
        yield from self._details(state)

    @classmethod
    def telling(
        cls, parts: list[str], expected: QueueView, found: QueueView, known: set[str]
    ) -> Arguments:
        """The rest follows from which pods are bound."""
        return super().telling(["nodes"] if "nodes" in parts else parts, expected, found, known)

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        if part == "nodes":
            arguments.setdefault("bound" if ours else "unbound", []).append(name)
        elif part == "conditions":
            arguments.setdefault(part, {})[name] = ours
        else:
            super()._tell(arguments, part, name, ours, theirs)
