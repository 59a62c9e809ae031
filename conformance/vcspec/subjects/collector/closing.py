"""The steps after a scenario's last, by which "never early" and "in the end" are judged."""

import math
from collections.abc import Iterator

from vcspec.base import Step
from vcspec.base.verbs import MAX_DURATION, Advance, Mend, Start
from vcspec.subjects.collector.verbs import ThawCache
from vcspec_reference.rules.collector.jobs import RETRY_WITHIN, Jobs
from vcspec_reference.rules.history import History

NEAR = 60_000  # a deadline further off is not waited for
DEADLINES = 3  # nor are more than these


def closing(history: History) -> Iterator[Step]:
    jobs = history.read(Jobs)
    for call, name in sorted(jobs.outages.broken):
        yield Mend.model_validate({"call": call, "of": name})
    if jobs.outages.frozen:
        yield ThawCache()
    if not jobs.outages.running:
        yield Start()
    ahead = jobs.catch_up().deadlines(NEAR)[:DEADLINES]
    # A state shows only what is there after a step, so look just before each deadline.
    marks = {mark for deadline in ahead for mark in (deadline - 1, deadline + history.late)}
    for mark in sorted({*marks, history.time + history.late}):
        if history.time < mark <= MAX_DURATION:
            yield Advance(by=mark - history.time)
    yield from _await_retries(jobs, max(ahead, default=history.time))


def _await_retries(jobs: Jobs, expired_by: int) -> Iterator[Step]:
    """In growing strides, since a wait is slow on a collector that polls."""
    history, stride = jobs.history, 2000
    overdue = len(jobs.overdue)
    while len(jobs.catch_up().overdue) == overdue:
        present = jobs.present.values()
        expired = (j for j in present if j.deadline is not None and j.deadline <= expired_by)
        due = min(map(jobs.due, expired), default=math.inf)
        if not history.time < due <= MAX_DURATION:
            return
        yield Advance(by=min(stride, int(due) - history.time))
        stride = min(stride * 8, RETRY_WITHIN)
