"""What a case may expect of a collector."""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Any, Self

from pydantic import model_validator

from vcspec.base import ANY_KIND, Arguments, Bounded, Exactly, Expect, Key, Mismatch, Reply
from vcspec.base.values import Name
from vcspec.subjects.collector.state import CollectorState
from vcspec.validation import Strict

Objects = Annotated[list[Name], Key(kind=ANY_KIND)]
_FATES = ("kept", "terminating", "gone")  # in the order in which an object meets them


class DeleteOptions(Strict):
    uid: Name | None
    """Null if it has no such precondition."""
    propagation: str | None
    """Null if it asks for none."""


LastDeletes = Annotated[dict[Name, DeleteOptions], Key(by_name=True, said="delete", lacking=None)]


class CollectorExpect(Expect):
    offered_by = dict.fromkeys(("reads", "deletes", "last_delete"), "api-log")
    offered_by["skew_warnings"] = "skew-warnings"

    kept: Objects = []
    """Collector: Jobs and dependants that exist, and are not being deleted."""
    terminating: Objects = []
    """Collector: those that have a deletion timestamp."""
    gone: Objects = []
    """Collector: those that no longer exist."""
    reads: Annotated[dict[Name, Bounded], Key(by_name=True)] = {}
    """Collector: how often it has read each Job name from the API."""
    deletes: Annotated[dict[Name, Bounded], Key(by_name=True)] = {}
    """Collector: how often it has asked to delete each Job name."""
    last_delete: LastDeletes = {}
    """Collector: the `uid` precondition and the `propagation` of its last delete of each name."""
    skew_warnings: Exactly = []
    """Collector: exactly the Jobs it has warned about as finished in the future. Model only."""

    @model_validator(mode="after")
    def _jobs_have_one_fate(self) -> Self:
        for one, other in combinations(_FATES, 2):
            self._refuse_both(one, other)
        for name in self.last_delete:
            count = self.deletes.get(name)
            if getattr(count, "at_most", count) == 0:
                raise ValueError(f"'{name}' cannot have a last delete and no deletes")
        return self

    def mismatches(self, reply: Reply[CollectorState]) -> Iterator[Mismatch]:
        state = reply["state"]
        for wanted in _FATES:
            for name in getattr(self, wanted):
                if (found := state["objects"].get(name, "gone")) != wanted:
                    to_come = _FATES.index(found) < _FATES.index(wanted)
                    yield Mismatch(f"{name} {wanted}", f"{name} {found}", may_be_late=to_come)
        yield from self._compare(state, "last_delete", late=True)
        yield from self._compare(state, "skew_warnings")
        yield from self._compare(state, "reads", "deletes", late=True)  # one too high stays so

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        if part == "objects":
            arguments.setdefault(ours or "gone", []).append(name)
        elif ours or part != "last_delete":
            super()._tell(arguments, part, name, ours, theirs)
