"""What a case may expect of a queue."""

from collections.abc import Iterator
from typing import Annotated

from vcspec.base import Exactly, Key, Mismatch, Reply, compare
from vcspec.base.values import Count, Name
from vcspec.subjects.queue.state import QueueState
from vcspec.subjects.queue.view_expect import ViewExpect
from vcspec.validation import Strict


class Gauges(Strict):
    active: Count = 0
    backoff: Count = 0
    unschedulable: Count = 0
    gated: Count = 0


class QueueExpect(ViewExpect):
    offered_by = dict.fromkeys(("cycle", "queued", "pods"), "pod-details") | {"gauges": "gauges"}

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
    gauges: Annotated[Gauges, Key(exact=True)] = Gauges()
    """Queue: the gauges `active`, `backoff`, `unschedulable` and `gated`; one left out is 0."""

    def mismatches(self, reply: Reply[QueueState]) -> Iterator[Mismatch]:
        state = reply["state"]
        yield from self._places(state)
        yield from self._compare(state, "held", "waiting", "cycle", "queued", "patched", "refusals")
        yield from self._details(state)
        if "gauges" in self.model_fields_set:
            yield from compare("gauges", self.gauges.model_dump(), state["gauges"])
