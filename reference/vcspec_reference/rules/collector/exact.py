"""Exact requirements as rules, so that a search holds the model to their very words."""

from collections.abc import Iterator

from vcspec_reference.rules.collector.jobs import COUNTED
from vcspec_reference.rules.history import History
from vcspec_reference.rules.outages import Outages, calls_made, name_of
from vcspec_reference.rules.rule import Breach, rule


@rule("TTL-ONE-WORKER-PER-JOB", needs=["api-log"])
def no_call_beside_a_stalled_one(history: History) -> Iterator[Breach]:
    outages = Outages(history.given["running"])
    waiting: set[tuple[str, str]] = set()  # the stalled calls that have been made
    for moment in history:
        outages.follow(moment.verb, moment.arguments)
        waiting &= outages.stalled if outages.running else set()
        for call, part in COUNTED.items():
            for name in map(name_of, moment.changed(part)):
                made = calls_made(moment, part, name)
                busy = ("get", name) in waiting or ("delete", name) in waiting
                if busy or (made > 1 and (call, name) in outages.stalled):
                    yield Breach(moment, f"{name} got another call while one was stalled")
        for call, part in COUNTED.items():
            waiting |= {(call, name) for name in moment.changed(part)} & outages.stalled
