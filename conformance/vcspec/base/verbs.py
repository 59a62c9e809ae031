"""Verbs that several subjects share: time, switching on, and injected faults."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field

from vcspec.base.step import Step, Story
from vcspec.base.values import Duration, Name, key_of

HOUR = 3_600_000
MAX_DURATION = 24 * HOUR


class Advance(Step):
    """Lets time pass. Everything due up to and at the new time happens."""

    shorthand = "by"
    comes_with = ()

    by: Duration

    def duration(self) -> int:
        return self.by

    def problems(self, story: Story) -> Iterator[str]:
        story.elapsed += self.by
        if story.elapsed > MAX_DURATION:
            yield "a case may last 24h at most; backdate with set_phase's 'at' instead"


class Start(Step):
    """Starts the collector or scheduler, which was stopped or not `running`."""

    def problems(self, story: Story) -> Iterator[str]:
        if story.running:
            yield "it is running already"
        story.running = True


class Stop(Step):
    """Ends the collector or scheduler. It loses all that it held, and its stalled calls."""

    def problems(self, story: Story) -> Iterator[str]:
        if not story.running:
            yield "it is stopped already"
        story.running = False


class _Fault(Step):
    comes_with = ()
    level = "call"
    ahead = True

    call: Literal[
        "get", "delete", "bind", "prebind", "status", "lookup", "snapshot", "attempt", "next"
    ]
    """The collector's `get` or `delete`. The scheduler's `bind`, a plugin's `prebind` step before
    it, or the write of a pod's `status`; a worker's cache `lookup` or `snapshot`; its `attempt`,
    once it has its snapshot; or its move to the `next` pod."""

    of: Name
    """The name of the Job or pod, whatever its UID."""

    def mentions(self) -> Iterable[str]:
        return [self.of]

    def goes_by_name(self, name: str) -> bool:
        return True


class _Break(_Fault):
    def needs(self) -> Iterable[str]:
        return [f"{self.verb}:{self.call}"]

    def problems(self, story: Story) -> Iterable[str]:
        story.faults.add((self.call, key_of(self.of)))
        return ()


class Refuse(_Break):
    """Makes a call fail until `mend`. Applies to all but `attempt` and `next`."""

    answer: Literal["error", "not_found", "lost"] = "error"
    """With `lost`, a `bind` or a `delete` takes effect, and its caller still gets an error."""

    times: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    """Fail only this many calls; null for all."""

    def needs(self) -> Iterable[str]:
        lost = [f"lose:{self.call}"] * (self.answer == "lost")
        return [*super().needs(), *lost] + ["counted-refusals"] * (self.times is not None)


class Stall(_Break):
    """Makes a call hang until `mend`. Applies to `get`, `delete`, `bind`, `attempt`, `next`."""


class Mend(_Fault):
    """Ends `refuse` and `stall`. A stalled call is served now, against the present state."""

    def problems(self, story: Story) -> Iterator[str]:
        if (self.call, key_of(self.of)) not in story.faults:
            yield f"no earlier step refuses or stalls the '{self.call}' of '{self.of}'"
