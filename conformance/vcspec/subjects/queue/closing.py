"""The steps after a scenario, which make a queue hand out all that it owes or should not have."""

from collections.abc import Iterator

from vcspec.base import Step
from vcspec.base.subject import LONG_WAIT
from vcspec.base.verbs import Advance
from vcspec.subjects.queue import verbs
from vcspec_reference.rules.history import History
from vcspec_reference.rules.queue.limits import rescue_limit, retry_limit
from vcspec_reference.rules.queue.pops import Pops

_LONGEST = 3_600_000  # a real queue ticks through every second, and a setting may be centuries


def closing_steps(history: History) -> Iterator[Step]:
    pops = history.read(Pops)
    entries = pops.entries
    if entries.closed_at >= 0:
        yield verbs.Pop()
        yield from _wait(history, 0)
        return
    yield from _end_flights(history)
    if entries.queued:
        yield from _wait(history, retry_limit(history.given))  # so that the Pops show the order
    # The Pop that is left over finds any pod that should be gone.
    for _ in range(len(entries.queued) + 1 - history.state["waiting"]):
        yield verbs.Pop()
    yield from _wait(history, 0)
    if pops.catch_up().entries.queued:
        yield from _end_flights(history)
    # A gate that opens in silence is left to the scenarios that are about it: several real versions
    # miss that, and would fail every scenario with a gate.
    for pod in sorted(pod for pod, entry in entries.queued.items() if entry.gates):
        yield from (verbs.Ungate(pod=pod, by=by) for by in sorted(entries.closed_gates[pod]))
        yield verbs.Activate(pod=pod)
    yield from _wait(history, retry_limit(history.given))
    # The long wait is costly for a queue that polls, so there must be something to wait for.
    listed = any(history.state[place] for place in ("active", "backoff", "parked"))
    if listed or entries.deleted or pops.catch_up().entries.queued:
        yield from _wait(history, rescue_limit(history.given))


def _end_flights(history: History) -> list[Step]:
    return [verbs.Done(pod=pod) for pod in history.state["held"]]


def _wait(history: History, limit: int) -> Iterator[Step]:
    by = min(limit, _LONGEST) + history.late
    elapsed = history.time - history.given["start"]
    if by and ("long-waits" in history.offers or elapsed + by <= LONG_WAIT):
        yield Advance(by=by)
