"""What a case may expect of a scheduler."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from vcspec.base import Arguments, Bounded, Exactly, Key, Mismatch, Reply, compare
from vcspec.base.values import Name
from vcspec.subjects.queue.view import PLACES
from vcspec.subjects.queue.view_expect import ViewExpect
from vcspec.subjects.scheduler.state import SchedulerState


class SchedulerExpect(ViewExpect):
    offered_by = {"binds": "api-log"} | dict.fromkeys(("attempts", *PLACES, "pods"), "queue-view")
    offered_by |= dict.fromkeys(("messages", "announced"), "explanations")
    offered_by["prepared"] = "refuse:prebind"

    bound: list[Name] = []
    """Scheduler: pods that have a node."""
    unbound: list[Name] = []
    """Scheduler: pods that exist, and have none."""
    load: Annotated[dict[Name, Bounded], Key(kind="node")] = {}
    """Scheduler: how many pods are bound to each node's name."""
    conditions: Annotated[dict[Name, str | None], Key(said="condition", lacking=None)] = {}
    """Scheduler: the reason why each pod's PodScheduled condition is False, or null."""
    messages: dict[Name, Annotated[str, Field(min_length=1)]] = {}
    """Scheduler: words that the message of that condition has in it."""
    announced: Annotated[dict[Name, list[str]], Key(said="events", lacking=[])] = {}
    """Scheduler: exactly the reasons of the events about each pod, each once."""
    prepared: Exactly = []
    """Scheduler: exactly the pods whose pre-bind step has run and was not rolled back."""
    binds: dict[Name, Bounded] = {}
    """Scheduler: bind requests for each pod, refused ones included."""
    attempts: dict[Name, Bounded] = {}
    """Scheduler: scheduling attempts for each pod."""

    @model_validator(mode="after")
    def _pods_are_bound_or_not(self) -> Self:
        self._refuse_both("bound", "unbound")
        for pod in self.bound:
            count = self.binds.get(pod)
            if getattr(count, "at_most", count) == 0:
                raise ValueError(f"'{pod}' cannot be bound with no bind request")
        return self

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
                    yield Mismatch(f"{pod} {wanted}", f"{pod} {found}", found == "unbound")
        # What follows may come in time. A count that is too high stays so.
        loads = Counter(state["nodes"].values())
        for node, count in self.load.items():
            on_it = loads[node.partition("#")[0]]
            yield from compare(f"pods on {node}", count, on_it, may_be_late=True)
        yield from self._compare(state, "conditions", late=True)
        for pod, words in self.messages.items():
            if words not in (message := state["messages"].get(pod, "")):
                wanted = f"message of {pod} with: {words}"
                yield Mismatch(wanted, f"message: {message or 'none'}", may_be_late=True)
        yield from self._compare(state, "announced", "binds", "attempts", "prepared", late=True)
        yield from self._details(state)

    @classmethod
    def telling(cls, parts: list[str], expected: Any, found: Any, known: set[str]) -> Arguments:
        """The rest follows from which pods are bound. One that is gone is not unbound."""
        known = known & expected["nodes"].keys() if "nodes" in parts else known
        bound = super().telling(["nodes"] * ("nodes" in parts), expected, found, known)
        return bound or super().telling(parts, expected, found, known)

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        if part == "nodes":
            arguments.setdefault("bound" if ours else "unbound", []).append(name)
        else:
            super()._tell(arguments, part, name, ours, theirs)
