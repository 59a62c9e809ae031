"""What a scenario needs of a target, and what there is to offer."""

from collections.abc import Iterator

from vcspec.cases.case import Scenario
from vcspec.cases.given import Given
from vcspec.cases.values import Subject
from vcspec.cases.verbs import VERBS
from vcspec.cases.verbs.collector import SetPhase
from vcspec.cases.verbs.common import Advance
from vcspec_reference.collector.jobs import FINISHED

LONG_WAIT = 20_000
MODEL_ONLY = frozenset({"step_clock", "skew-warnings"})

_TIMED = {"long-waits": f"more than {LONG_WAIT // 1000} s may pass, as in virtual time"}
_WORKERS = {"workers": "the number of workers can be set"}

# Offers other than a verb's own name.
FEATURES: dict[Subject, dict[str, str]] = {
    "queue": {
        **_TIMED,
        "pod-details": "the state has `pods`, `queued` and `cycle`",
        "gauges": "the state has `gauges`",
        "early-pop-off": "SchedulerPopFromBackoffQ can be switched off",
        "hints-off": "SchedulerQueueingHints can be switched off",
    },
    "collector": {
        **_TIMED,
        **_WORKERS,
        "api-log": "the state has `reads`, `deletes` and `last_delete`",
        "skew-warnings": "the state has `skew_warnings`",
        "volcano-phases": "Jobs have Volcano's phases",
        "unfinished-phases": "no job controller moves an unfinished phase on",
        "status-rewrites": "a finished Job's phase can be written again",
        "no-finish-time": "a finished Job can be stored without a finish time",
        "counted-refusals": "`refuse` takes `times`",
        **{f"refuse:{call}": f"`refuse` takes `{call}`" for call in ("get", "delete")},
        **{f"stall:{call}": f"`stall` takes `{call}`" for call in ("get", "delete")},
    },
    "scheduler": {
        **_TIMED,
        **_WORKERS,
        "api-log": "the state has `binds`",
        "queue-view": "the state has `attempts`, `pods` and the four places",
        "priorities": "pods can be given a priority",
        "counted-refusals": "`refuse` takes `times`",
        **{f"refuse:{call}": f"`refuse` takes `{call}`" for call in ("bind", "lookup", "snapshot")},
        **{f"stall:{call}": f"`stall` takes `{call}`" for call in ("bind", "attempt", "next")},
    },
    "admission": {
        f"{prefix}:{layer}": f"{words} is {state}"
        for layer, words in {
            "crd": "the schema of Volcano's Job CRD",
            "policy": "Volcano's Job admission policy",
            "webhook": "Volcano's Job webhook",
            "default_ttl": "a default TTL of 600 s",
        }.items()
        for prefix, state in (("with", "in force"), ("without", "not in force"))
    },
}
_IMPLIED = {
    "advance",
    "expect",
    "refuse",
    "stall",
    "mend",
    "ungate",
    "thaw_cache",
    "clear_rejectors",
}


def everything(subject: Subject) -> frozenset[str]:
    verbs = {name for name, step in VERBS.items() if subject in step.subjects} - _IMPLIED
    return frozenset(verbs | FEATURES[subject].keys())


def duration(scenario: Scenario) -> int:
    return sum(step.by for step in scenario.steps if isinstance(step, Advance))


def needs(scenario: Scenario) -> frozenset[str]:
    needed = set(given_needs(scenario.given))
    finished: set[str] = set()
    for step in scenario.steps:
        needed.update(step.needs(scenario.subject))
        if isinstance(step, SetPhase):
            if step.job in finished:
                needed.add("status-rewrites")
            if step.phase in FINISHED:
                finished.add(step.job)
    if duration(scenario) > LONG_WAIT:
        needed.add("long-waits")
    return frozenset(needed)


def given_needs(given: Given) -> Iterator[str]:
    if not given.features.SchedulerPopFromBackoffQ:
        yield "early-pop-off"
    if not given.features.SchedulerQueueingHints:
        yield "hints-off"
    if given.workers is not None:
        yield "workers"
    if not given.running:
        yield "start"
    for layer, wanted in given.admission:
        if wanted is not None:
            yield f"{'with' if wanted else 'without'}:{layer}"
