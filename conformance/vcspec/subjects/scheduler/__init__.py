"""Volcano's agent scheduler: the workers and the binder around a queue."""

from collections.abc import Iterator, Sequence

from vcspec.base import TIMED, WORKERS, Given, Step, Subject, fault_features, verbs_in
from vcspec.base import verbs as shared
from vcspec.subjects.queue.view import PodDetails, in_two_places
from vcspec.subjects.scheduler import adapter, closing, core_moves, expect, lanes, moves, verbs
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.rules.rule import rules_in
from vcspec_reference.rules.scheduler import exact, guarantees


class Scheduler(Subject[SchedulerState]):
    name = "scheduler"
    volcano_only = True
    code = "queue"
    settings = {"start", "workers", "batch", "running"}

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
        "batch": "the size of a batch of binds can be set",
        "api-log": "the state has `binds`",
        "queue-view": "the state has `attempts`, `pods` and the four places",
        "priorities": "pods can be given a priority",
        "marked-deletes": "`remove_pod` takes `marked`",
        "graceful-deletes": "`remove_pod` takes `grace`",
        "missed-deletes": "`remove_pod` and `remove_node` take `missed`",
        "others-pods": "`submit_pod` takes `foreign` and `node`",
        "absent-nodes": "the `node` of `submit_pod` may be one that is not there",
        "hinted-rejectors": "`name_rejector` takes `hinted`",
        "explanations": "the state has `messages` and `announced`",
        "returning-nodes": "`add_node` takes `NAME#2`, a new node under the name of an earlier one",
        **fault_features(
            refuse=("bind", "prebind", "status", "lookup", "snapshot"),
            stall=("bind", "attempt", "next"),
            lose="bind",
        ),
    }

    survival = "SCHED-SURVIVES"
    requirement = "SCHED-BIND"
    nearest = {"nodes": requirement, "announced": "SCHED-TELLS", "advance": "SCHED-WORKERS"}

    def needs(self, given: Given, steps: Sequence[Step]) -> Iterator[str]:
        yield from super().needs(given, steps)
        yield from ["batch"] * (given.batch is not None)
        present: set[str | None] = {None}
        for step in steps:
            if isinstance(step, verbs.AddNode | verbs.RemoveNode):
                present ^= {step.node}
            elif isinstance(step, verbs.SubmitPod) and step.node not in present:
                yield "absent-nodes"

    def essence(self, state: SchedulerState) -> SchedulerState:
        """What a scheduler calls its plugins is its own affair, and so is whether a pod with
        scheduling gates waits outside the queue or is held in it by a PreEnqueue plugin."""
        if not state.get("pods"):
            return state
        pods: dict[str, PodDetails] = {}
        for pod, details in state["pods"].items():
            if not details["gated_by"]:
                rejected = details["attempts"] and (details["rejectors"] or details["pending"])
                pods[pod] = {**details, "rejectors": ["any"] * bool(rejected), "pending": []}
        held = state["pods"].keys() - pods
        return {**state, "pods": pods, "parked": [p for p in state["parked"] if p not in held]}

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
