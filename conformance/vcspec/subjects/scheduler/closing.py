"""The steps after a scenario's last, by which "bound in the end" is judged."""

from collections.abc import Iterator

from vcspec.base import Step
from vcspec.base.verbs import MAX_DURATION, Advance, Mend, Start
from vcspec.subjects.scheduler.moves import BIND_DELAY
from vcspec_reference.rules.history import History
from vcspec_reference.rules.scheduler.cluster import Cluster


def closing(history: History) -> Iterator[Step]:
    cluster = Cluster(history)
    list(cluster.catch_up())
    for call, name in sorted(cluster.outages.broken):
        yield Mend.model_validate({"call": call, "of": name})
        yield from _wait(history, BIND_DELAY)
    if not cluster.outages.running:
        yield Start()
    yield from _wait(history, BIND_DELAY)
    stride = 2000
    while True:
        list(cluster.catch_up())
        due = min((due for _, due in cluster.owed()), default=history.time)
        if not history.time < due <= MAX_DURATION:
            return
        yield Advance(by=min(stride, due - history.time))
        stride *= 4


def _wait(history: History, span: int) -> list[Step]:
    return [Advance(by=span)] if history.time + span <= MAX_DURATION else []
