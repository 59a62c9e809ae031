"""The Job TTL collector."""

from collections.abc import Iterator, Sequence

from vcspec.base import TIMED, WORKERS, Given, Step, Subject, fault_features, verbs_in
from vcspec.base import verbs as shared
from vcspec.subjects.collector import adapter, closing, expect, lanes, moves, verbs
from vcspec.subjects.collector.space import CollectorSpace
from vcspec.subjects.collector.state import CollectorState
from vcspec_reference import Trait
from vcspec_reference.collector.jobs import FINISHED
from vcspec_reference.rules.collector import exact, guarantees
from vcspec_reference.rules.rule import rules_in


class Collector(Subject[CollectorState]):
    name = code = "collector"
    kind = "Job"
    settings = {"start", "workers", "running"}

    steps = (*verbs_in(shared), expect.CollectorExpect, *verbs_in(verbs))
    state_type = CollectorState
    adapter = adapter.CollectorAdapter
    expect = expect.CollectorExpect
    lanes = lanes.CollectorLanes
    moves = moves.CollectorMoves
    space = CollectorSpace
    closing = staticmethod(closing.closing)
    rules = rules_in(guarantees)
    exact_rules = rules_in(exact)

    features = {
        **TIMED,
        **WORKERS,
        "api-log": "the state has `reads`, `deletes` and `last_delete`",
        "skew-warnings": "the state has `skew_warnings`",
        "volcano-phases": "Jobs have Volcano's phases",
        "unfinished-phases": "no job controller moves an unfinished phase on",
        "status-rewrites": "a finished Job's phase can be written again",
        "no-finish-time": "a finished Job can be stored without a finish time",
        **fault_features(refuse=("get", "delete"), stall=("get", "delete"), lose="delete"),
    }
    offer_traits = {"volcano-phases": Trait.VOLCANO_PHASES}
    model_only = frozenset({"step_clock", "skew-warnings"})
    cluster_only = frozenset({"run_job"})

    survival = "TTL-SURVIVES"
    requirement = "TTL-DEADLINE"
    nearest = {
        "last_delete": "TTL-DELETE-OPTIONS",
        "reads": "TTL-FRESH-READ",
        "deletes": "TTL-FRESH-READ",
    }

    def needs(self, given: Given, steps: Sequence[Step]) -> Iterator[str]:
        yield from super().needs(given, steps)
        finished: set[str] = set()
        for step in steps:
            if isinstance(step, verbs.SetPhase):
                if step.job in finished:
                    yield "status-rewrites"
                if step.phase in FINISHED:
                    finished.add(step.job)
