"""The steps after a scenario's last, by which "bound in the end" is judged."""

from collections.abc import Iterator

from vcspec.base import Step
from vcspec.base.verbs import MAX_DURATION, Advance, Mend, Start
from vcspec.subjects.scheduler.moves import BIND_DELAY
from vcspec_reference.rules.history import History
from vcspec_reference.rules.outages import name_of
from vcspec_reference.rules.scheduler.cluster import Cluster

# Binds come first: Volcano 1.15.1 spins on a pod whose name a stalled bind holds.
_MENDING = ("bind", "prebind", "status", "lookup", "snapshot", "attempt", "next")


def closing(history: History) -> Iterator[Step]:
    cluster = Cluster(history)
    list(cluster.catch_up())
    contested = _contested(history)
    for call, name in sorted(cluster.outages.broken, key=lambda b: (_MENDING.index(b[0]), b[1])):
        if call != "attempt" or name not in contested:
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


def _contested(history: History) -> set[str]:
    """The names that went to a new pod while an attempt under them was stalled.

    Both pods would reach the binder together, which makes Volcano 1.15.1 spin too.
    """
    stalled: dict[str, bool] = {}  # whether a pod of that name was removed since
    contested = set()
    for moment in history:
        verb, arguments = moment.verb, moment.arguments
        name = name_of(arguments.get("of") or arguments.get("pod") or "")
        if verb == "stall" and arguments["call"] == "attempt":
            stalled.setdefault(name, False)
        elif verb == "mend" and arguments["call"] == "attempt":
            stalled.pop(name, None)
            contested.discard(name)
        elif verb == "remove_pod" and name in stalled:
            stalled[name] = True
        elif verb == "submit_pod" and stalled.get(name):
            contested.add(name)
    return contested
