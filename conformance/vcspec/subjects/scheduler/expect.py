"""What a case may expect of a scheduler."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from vcspec.base import Arguments, Bounded, Exactly, Key, Mismatch, Reply, compare
from vcspec.base.values import Name
from vcspec.subjects.queue.view import PLACES, QueueView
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
    conditions: dict[Name, str | None] = {}
    """Scheduler: the reason why each pod's PodScheduled condition is False, or null."""
    messages: dict[Name, Annotated[str, Field(min_length=1)]] = {}
    """Scheduler: words that the message of that condition has in it."""
    announced: dict[Name, list[str]] = {}
    """Scheduler: exactly the reasons of the events about each pod, each once."""
    prepared: Exactly = []
    """Scheduler: exactly the pods whose pre-bind step has run and was not rolled back."""
    binds: dict[Name, Bounded] = {}
    """Scheduler: bind requests for each pod, refused ones included."""
    attempts: dict[Name, Bounded] = {}
    """Scheduler: scheduling attempts for each pod."""

    @model_validator(mode="after")
    def _pods_are_bound_or_not(self) -> Self:
        if both := set(self.bound).intersection(self.unbound):
            raise ValueError(f"'{min(both)}' cannot be both bound and unbound")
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
        for unmet in self._progress(state):
            yield replace(unmet, may_be_late=True)  # a count that is too high stays so
        yield from self._details(state)

    def _progress(self, state: SchedulerState) -> Iterator[Mismatch]:
        loads = Counter(state["nodes"].values())
        for node, count in self.load.items():
            yield from compare(f"pods on {node}", count, loads[node.partition("#")[0]])
        for pod, reason in self.conditions.items():
            yield from compare(f"condition of {pod}", reason, state["conditions"].get(pod))
        for pod, words in self.messages.items():
            if words not in (message := state["messages"].get(pod, "")):
                yield Mismatch(f"message of {pod} with: {words}", f"message: {message or 'none'}")
        for pod, reasons in self.announced.items():
            yield from compare(f"events of {pod}", reasons, state["announced"].get(pod, []))
        yield from self._compare(state, "binds", "attempts", "prepared")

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
        elif part == "announced":
            arguments.setdefault(part, {})[name] = ours or []
        else:
            super()._tell(arguments, part, name, ours, theirs)
