"""What a case may expect of a queue."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import model_validator

from vcspec.base import Exactly, Key, Mismatch, Reply
from vcspec.base.values import Count, Duration, Name, Plugin
from vcspec.subjects.queue.state import QueueState
from vcspec.subjects.queue.view_expect import ViewExpect
from vcspec.validation import Strict

Entered = Literal["active", "backoff", "unschedulable"]
Times = dict[Name, Duration | None]


class Gauges(Strict):
    active: int = 0  # a gauge that drifts can fall below 0
    backoff: int = 0
    unschedulable: int = 0
    gated: int = 0


class QueueExpect(ViewExpect):
    offered_by = {
        **dict.fromkeys(("cycle", "queued", "pods"), "pod-details"),
        "gauges": "gauges",
        "discrepancies": "discrepancies",
        "flight_gauge": "flight-gauge",
        "first_attempt": "first-attempt",
        **dict.fromkeys(("rejected_by", "incoming", "held_events"), "metrics"),
    }

    held: Exactly = []
    """Queue: exactly the pods that a Pop handed out, and that are neither done nor failed."""
    waiting: Count = 0
    """Queue: how many Pops are blocked."""
    cycle: Count = 0
    """Queue: SchedulingCycle."""
    queued: Exactly = []
    """Queue: exactly what PendingPods lists."""
    patched: Exactly = []
    """Queue: exactly the status patches dispatched so far."""
    refusals: dict[Name, Count] = {}
    """Queue: how often PreEnqueue has refused each pod."""
    gauges: Annotated[Gauges, Key(exact=True, names=False)] = Gauges()
    """Queue: the gauges `active`, `backoff`, `unschedulable` and `gated`; one left out is 0."""
    rejected_by: Annotated[dict[Plugin, int], Key(exact=True, names=False)] = {}
    """Queue: each plugin's gauge of unschedulable pods; one left out is 0."""
    incoming: Annotated[dict[Entered, Count], Key(exact=True, names=False)] = {}
    """Queue: the pods that have come into `active`, `backoff` and `unschedulable`; likewise."""
    held_events: Count = 0
    """Queue: how many events are held for pods in flight."""
    flight_gauge: Count = 0
    """Queue: how many pods the gauge of in-flight events counts."""
    first_attempt: Annotated[Times, Key(said="first attempt", lacking=None)] = {}
    """Queue: the time of each queued pod's first attempt, by the case's clock; null for none."""
    discrepancies: Annotated[list[str], Key(exact=True, names=False)] = []
    """Queue: exactly how it has broken QUEUE-OWN-ACCOUNT so far, in its driver's words."""

    @model_validator(mode="after")
    def _lists_agree(self) -> Self:
        if len(set(self.held)) < len(self.held):
            raise ValueError("'held' names a pod twice, but lists each only once")
        if "queued" in self.model_fields_set:
            self._refuse_unqueued("queued", self.queued)
            for key in ("active", "backoff", "parked", "pods"):
                if omitted := {*getattr(self, key)} - {*self.queued}:
                    raise ValueError(f"'{min(omitted)}' is in '{key}', so 'queued' must have it")
        return self

    def core_mismatches(self, reply: Reply[QueueState]) -> Iterator[Mismatch]:
        """A pod may be late on its way to activeQ or to a Pop, but never comes back from one."""
        state, given = reply["state"], self.model_fields_set
        too_far = "held" in given and not {*state["held"]} <= {*self.held}
        too_far |= "waiting" in given and state["waiting"] < self.waiting
        return (replace(unmet, may_be_late=not too_far) for unmet in self.mismatches(reply))

    def mismatches(self, reply: Reply[QueueState]) -> Iterator[Mismatch]:
        state = reply["state"]
        yield from self._places(state)
        yield from self._compare(state, "held", "waiting", "cycle", "queued", "patched", "refusals")
        yield from self._details(state)
        yield from self._compare(state, "gauges", "held_events", "flight_gauge", "first_attempt")
        yield from self._compare(state, "rejected_by", "incoming", "discrepancies")
