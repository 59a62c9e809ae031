"""The scheduling queue."""

from collections.abc import Iterator, Sequence

from vcspec.base import TIMED, Given, Step, Subject, verbs_in
from vcspec.base.verbs import Advance
from vcspec.subjects.queue import adapter, expect, lanes, moves, verbs
from vcspec.subjects.queue.closing import closing_steps
from vcspec.subjects.queue.core_moves import CoreMoves
from vcspec.subjects.queue.space import QueueSpace
from vcspec.subjects.queue.state import QueueState
from vcspec.subjects.queue.view import in_two_places
from vcspec_reference import Trait
from vcspec_reference.rules.queue import exact, guarantees
from vcspec_reference.rules.rule import rules_in


class Queue(Subject[QueueState]):
    name = code = "queue"
    settings = {"start", "features", "initial_backoff", "max_backoff", "max_parked", "plugins"}

    steps = (Advance, expect.QueueExpect, *verbs_in(verbs))
    state_type = QueueState
    adapter = adapter.QueueAdapter
    expect = expect.QueueExpect
    lanes = lanes.QueueLanes
    moves = moves.QueueMoves
    core_moves = CoreMoves
    space = QueueSpace
    closing = staticmethod(closing_steps)
    rules = rules_in(guarantees)
    exact_rules = rules_in(exact)

    features = TIMED | {
        "pod-details": "the state has `pods`, `queued` and `cycle`",
        "gauges": "the state has `gauges`",
        "metrics": "the state has `rejected_by`, `incoming` and `held_events`",
        "first-attempt": "the state has `first_attempt`",
        "flight-gauge": "the state has `flight_gauge`",
        "discrepancies": "the state has `discrepancies`",
        "resource-updates": "`update` takes `scaled_down` and `claimed`",
        "node-events": "`event` takes `about_node`",
        "activate-several": "`activate` takes `also`",
        "unhinted-pods": "`add` takes `has_hints`",
        "early-pop-off": "SchedulerPopFromBackoffQ can be switched off",
        "hints-off": "SchedulerQueueingHints can be switched off",
    }
    offer_traits = {"assigned_pod": Trait.ASSIGNED_POD_CALLS, "hints-off": Trait.HINTS_GATE}
    driver_only = frozenset({"first-attempt", "flight-gauge", "node-events", "unhinted-pods"})
    driver_only |= {"update_without_old", "refuse_patch", "discrepancies", "resource-updates"}

    survival = "QUEUE-SURVIVES"
    requirement = "QUEUE-POP"
    nearest = {
        "gauges": "QUEUE-GAUGES",
        "rejected_by": "QUEUE-PLUGIN-GAUGE",
        "incoming": "QUEUE-INCOMING",
        "held_events": "QUEUE-HELD-EVENTS",
        "flight_gauge": "QUEUE-HELD-EVENTS",
        "first_attempt": "QUEUE-FIRST-ATTEMPT",
        "discrepancies": "QUEUE-OWN-ACCOUNT",
        "refusals": "QUEUE-GATE",
        "patched": "QUEUE-PATCH-STATUS",
        "add": "QUEUE-ADD",
        "update": "QUEUE-UPDATE-QUEUED",
        "update_without_old": "QUEUE-UPDATE-NO-OLD",
        "refuse_patch": "QUEUE-PATCH-REFUSED",
        "delete": "QUEUE-DELETE",
        "activate": "QUEUE-ACTIVATE",
        "pop": "QUEUE-POP",
        "fail": "QUEUE-FAIL-PARKS",
        "done": "QUEUE-DONE",
        "event": "QUEUE-HINT-OWN",
        "assigned_pod": "QUEUE-ASSIGNED-POD",
        "close": "QUEUE-CLOSE",
    }

    def needs(self, given: Given, steps: Sequence[Step]) -> Iterator[str]:
        if not given.features.SchedulerPopFromBackoffQ:
            yield "early-pop-off"
        if not given.features.SchedulerQueueingHints:
            yield "hints-off"

    def tolerates(self, step: Step, part: str, ours: QueueState, theirs: QueueState) -> bool:
        return part in ("pods", "first_attempt") and in_two_places(ours)

    def nearest_requirement(self, verb: str, parts: list[str]) -> str:
        by_time = "QUEUE-SWEEP" if "parked" in parts else "QUEUE-WINDOW-FLUSH"
        return self.nearest.get(parts[0]) or self.nearest.get(verb, by_time)
