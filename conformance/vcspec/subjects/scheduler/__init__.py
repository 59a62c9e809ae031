"""Volcano's agent scheduler: the workers and the binder around a queue."""

from vcspec.base import TIMED, WORKERS, Step, Subject, fault_features, verbs_in
from vcspec.base import verbs as shared
from vcspec.subjects.queue.view import in_two_places
from vcspec.subjects.scheduler import adapter, closing, core_moves, expect, lanes, moves, verbs
from vcspec.subjects.scheduler.state import SchedulerState, unnamed
from vcspec_reference.rules.rule import rules_in
from vcspec_reference.rules.scheduler import exact, guarantees


class Scheduler(Subject[SchedulerState]):
    name = "scheduler"
    volcano_only = True
    built_on = ("queue",)
    settings = {"start", "workers", "running"}

    steps = (*verbs_in(shared), expect.SchedulerExpect, *verbs_in(verbs))
    state_type = SchedulerState
    adapter = adapter.SchedulerAdapter
    expect = expect.SchedulerExpect
    lanes = lanes.SchedulerLanes
    lag = moves.BIND_DELAY
    moves = moves.SchedulerMoves
    core_moves = core_moves.SchedulerCoreMoves
    closing = staticmethod(closing.closing)
    rules = rules_in(guarantees)
    exact_rules = rules_in(exact)

    features = {
        **TIMED,
        **WORKERS,
        "api-log": "the state has `binds`",
        "queue-view": "the state has `attempts`, `pods` and the four places",
        "priorities": "pods can be given a priority",
        "marked-deletes": "`remove_pod` takes `marked`",
        "missed-deletes": "`remove_pod` and `remove_node` take `missed`",
        "others-pods": "`submit_pod` takes `foreign` and `node`",
        "hinted-rejectors": "`name_rejector` takes `hinted`",
        "explanations": "the state has `messages` and `announced`",
        "returning-nodes": "`add_node` takes `NAME#2`, a new node under the name of an earlier one",
        **fault_features(
            refuse=("bind", "prebind", "status", "lookup", "snapshot"),
            stall=("bind", "attempt", "next"),
        ),
    }

    survival = "SCHED-SURVIVES"
    requirement = "SCHED-BIND"
    nearest = {"nodes": requirement, "announced": "SCHED-TELLS", "advance": "SCHED-WORKERS"}

    def essence(self, state: SchedulerState) -> SchedulerState:
        return unnamed(state)

    def is_unsettled(self, step: Step) -> bool:
        return not moves.settled(step)

    def tolerates(
        self, step: Step, part: str, ours: SchedulerState, theirs: SchedulerState
    ) -> bool:
        if self.is_unsettled(step) or part == "messages":  # its wording is its own
            return True
        if part == "nodes":  # any node with room will do
            one, other = ({p: bool(node) for p, node in s["nodes"].items()} for s in (ours, theirs))
            return one == other
        return part == "pods" and in_two_places(ours)
