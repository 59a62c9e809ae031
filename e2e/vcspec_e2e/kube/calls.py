"""The requests of a component under test, and the ways to see and to break them."""

from dataclasses import dataclass, field
from typing import Protocol

from vcspec_e2e.kube.resources import Object


@dataclass(eq=False)
class Call:
    verb: str  # get, list, delete or bind
    namespace: str  # empty if it spans them all
    name: str
    received: float
    body: Object = field(default_factory=dict)
    status: int | None = None  # None until it is answered
    answered: float | None = None

    @property
    def succeeded(self) -> bool:
        return self.status is not None and self.status < 300


class CallLog(Protocol):
    def calls(self, namespace: str) -> list[Call]:
        """In the order in which they came."""


class Faults(Protocol):
    """Makes a component's calls about one object go wrong."""

    def refuse(self, call: str, namespace: str, name: str, status: int, times: int | None) -> None:
        """Returns once it is in force."""

    def mend(self, call: str, namespace: str, name: str) -> None: ...
