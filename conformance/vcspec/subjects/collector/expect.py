"""What a case may expect of a collector."""

from collections.abc import Iterator
from typing import Annotated, Any

from vcspec.base import ANY_KIND, Arguments, Exactly, Expect, Key, Mismatch, Reply, compare
from vcspec.base.values import Count, Name
from vcspec.subjects.collector.state import CollectorState
from vcspec.validation import Strict

Objects = Annotated[list[Name], Key(kind=ANY_KIND)]


class DeleteOptions(Strict):
    uid: Name | None
    """Null if it has no such precondition."""
    propagation: str | None
    """Null if it asks for none."""


class CollectorExpect(Expect):
    offered_by = dict.fromkeys(("reads", "deletes", "last_delete"), "api-log")
    offered_by["skew_warnings"] = "skew-warnings"

    kept: Objects = []
    """Collector: Jobs and dependants that exist, and are not being deleted."""
    terminating: Objects = []
    """Collector: those that have a deletion timestamp."""
    gone: Objects = []
    """Collector: those that no longer exist."""
    reads: Annotated[dict[Name, Count], Key(by_name=True)] = {}
    """Collector: how often it has read each Job name from the API."""
    deletes: Annotated[dict[Name, Count], Key(by_name=True)] = {}
    """Collector: how often it has asked to delete each Job name."""
    last_delete: Annotated[dict[Name, DeleteOptions], Key(by_name=True)] = {}
    """Collector: the `uid` precondition and the `propagation` of its last delete of each name."""
    skew_warnings: Exactly = []
    """Collector: exactly the Jobs it has warned about as finished in the future. Model only."""

    def mismatches(self, reply: Reply[CollectorState]) -> Iterator[Mismatch]:
        state = reply["state"]
        for wanted in ("kept", "terminating", "gone"):
            for name in getattr(self, wanted):
                if (found := state["objects"].get(name, "gone")) != wanted:
                    yield Mismatch(f"{name} {wanted}", f"{name} {found}")
        for name, options in self.last_delete.items():
            sent = state["last_delete"].get(name)
            yield from compare(f"delete of {name}", options.model_dump(), sent)
        yield from self._compare(state, "skew_warnings", "reads", "deletes")

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        if part == "objects":
            arguments.setdefault(ours or "gone", []).append(name)
        elif ours or part != "last_delete":
            super()._tell(arguments, part, name, ours, theirs)
