"""Verbs that several subjects share: time, switching on, and injected faults."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from vcspec.cases.values import Duration, Name, Subject
from vcspec.cases.verbs.base import Step


class Advance(Step):
    """Lets time pass. Everything due up to and at the new time happens."""

    verb = "advance"
    subjects = ("queue", "collector", "scheduler")
    level = "cluster"
    shorthand = "by"

    by: Duration

    def needs(self, subject: Subject) -> Iterable[str]:
        return ()


class Start(Step):
    """Starts the collector or scheduler, which was stopped or not `running`."""

    verb = "start"
    subjects = ("collector", "scheduler")
    level = "cluster"


class _Fault(Step):
    subjects = ("collector", "scheduler")
    level = "call"

    call: Literal["get", "delete", "bind", "lookup", "snapshot", "attempt", "next"]
    """The collector's `get` or `delete`. The scheduler's `bind`; a worker's cache `lookup` or
    `snapshot`; its `attempt`, once it has its snapshot; or its move to the `next` pod."""

    of: Name
    """The name of the Job or pod, whatever its UID."""

    def mentions(self) -> Iterable[str]:
        return [self.of]


class Refuse(_Fault):
    """Makes a call fail until `mend`. Applies to `get`, `delete`, `bind`, `lookup`, `snapshot`."""

    verb = "refuse"

    answer: Literal["error", "not_found"] = "error"

    times: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    """Fail only this many calls."""

    def needs(self, subject: Subject) -> Iterable[str]:
        return [f"refuse:{self.call}"] + ["counted-refusals"] * (self.times is not None)


class Stall(_Fault):
    """Makes a call hang until `mend`. Applies to `get`, `delete`, `bind`, `attempt`, `next`."""

    verb = "stall"

    def needs(self, subject: Subject) -> Iterable[str]:
        return [f"stall:{self.call}"]


class Mend(_Fault):
    """Ends `refuse` and `stall`. A stalled call is served now, against the present state."""

    verb = "mend"

    def needs(self, subject: Subject) -> Iterable[str]:
        return ()
