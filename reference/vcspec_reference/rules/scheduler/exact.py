"""Exact requirements as rules, so that a search holds the model to their very words."""

from collections.abc import Iterator

from vcspec_reference.rules.history import History
from vcspec_reference.rules.outages import name_of
from vcspec_reference.rules.rule import Breach, rule

_QUEUED = ("active", "backoff", "parked")


@rule("SCHED-RETRY-IDENTITY", needs=["queue-view"])
def a_deleted_pod_displaces_no_successor(history: History) -> Iterator[Breach]:
    for moment in history:
        state, moved = moment.state, moment.changed(*_QUEUED)
        queued = {pod for pod in moved if any(pod in state[place] for place in _QUEUED)}
        ghosts = {name_of(pod): pod for pod in queued if pod not in state["nodes"]}
        for pod in moved:
            waits = pod in state["nodes"] and pod not in moment.changed("attempts")
            if waits and pod not in queued and (ghost := ghosts.get(name_of(pod))):
                yield Breach(moment, f"{ghost}, which was deleted, took the place of {pod}")
