"""The steps after a scenario's last, by which "never early" and "in the end" are judged."""

import math
from collections.abc import Iterator

from vcspec.base import Step
from vcspec.base.verbs import MAX_DURATION, Advance, Mend, Start
from vcspec.subjects.collector.verbs import ThawCache
from vcspec_reference.rules.collector.ledger import RETRY_WITHIN, Ledger
from vcspec_reference.rules.history import History

NEAR = 60_000  # a deadline further off is not waited for
DEADLINES = 3  # nor are more than these


def closing(history: History) -> Iterator[Step]:
    ledger = Ledger(history)
    ledger.update()
    for call, name in sorted(ledger.outages.broken):
        yield Mend.model_validate({"call": call, "of": name})
    if ledger.outages.frozen:
        yield ThawCache()
    if not ledger.outages.running:
        yield Start()
    ledger.update()
    ahead = ledger.deadlines(NEAR)[:DEADLINES]
    # A state shows only what is there after a step, so look just before each deadline.
    marks = {mark for deadline in ahead for mark in (deadline - 1, deadline + history.late)}
    for mark in sorted({*marks, history.time + history.late}):
        if history.time < mark <= MAX_DURATION:
            yield Advance(by=mark - history.time)
    yield from _await_retries(ledger, max(ahead, default=history.time))


def _await_retries(ledger: Ledger, expired_by: int) -> Iterator[Step]:
    """In growing strides, since a wait is slow on a collector that polls."""
    history, stride = ledger.history, 2000
    while not any(not found.deleted for found in list(ledger.catch_up())):
        jobs = ledger.jobs.values()
        expired = (job for job in jobs if job.deadline is not None and job.deadline <= expired_by)
        due = min(map(ledger.due, expired), default=math.inf)
        if not history.time < due <= MAX_DURATION:
            return
        yield Advance(by=min(stride, int(due) - history.time))
        stride = min(stride * 8, RETRY_WITHIN)
