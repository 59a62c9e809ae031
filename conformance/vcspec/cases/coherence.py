"""Checks on a case as a whole, so that a slip in writing it cannot look like a pass."""

from collections.abc import Iterable, Iterator

from vcspec.cases.case import Scenario
from vcspec.cases.needs import everything
from vcspec.cases.values import Subject, key_of
from vcspec.cases.verbs import Step, collector, common, queue, scheduler
from vcspec.cases.verbs.expect import Expect
from vcspec.errors import suggestion

MAX_DURATION = 24 * 3_600_000

_GIVEN = {
    "queue": {"start", "features", "initial_backoff", "max_backoff", "max_parked", "plugins"},
    "collector": {"start", "workers", "running"},
    "scheduler": {"start", "workers", "running"},
    "admission": {"admission"},
}
# These arrange something for an object that a later step may introduce.
_AHEAD = (queue.Gate, queue.Ungate, common.Refuse, common.Stall, scheduler.NameRejector)
_KINDS: dict[type[Step], str] = {
    collector.CreateJob: "Job",
    collector.RunJob: "Job",
    collector.AddDependant: "dependant",
    scheduler.SubmitPod: "pod",
    scheduler.AddNode: "node",
}


def unused_given(scenario: Scenario) -> list[str]:
    return sorted(scenario.given.model_fields_set - _GIVEN[scenario.subject])


def problems(scenario: Scenario) -> Iterator[tuple[int, str]]:
    """The index of each step that makes no sense where it stands, and why."""
    kinds = {
        name: _KINDS.get(type(step), "pod")
        for step in reversed(scenario.steps)
        for name in step.introduces()
    }
    world = _World(scenario)
    for index, step in enumerate(scenario.steps):
        repeated = world.known & set(step.introduces())
        if repeated and type(step) in _KINDS:
            yield index, f"'{min(repeated)}' was used before; a new object of its name is 'NAME#2'"
        world.known.update(step.introduces())
        known = kinds.keys() if isinstance(step, _AHEAD) else world.known
        for name in step.mentions():
            if name not in known and not _names_a_call_about(step, name, known):
                yield index, f"no earlier step creates '{name}'{suggestion(name, world.known)}"
        for name, kind in _wanted_kinds(step, scenario.subject):
            if kinds.get(name, kind) != kind:
                yield index, f"'{name}' is a {kinds[name]}, not a {kind}"
        for problem in (*_misfits(step, scenario), *world.follow(step)):
            yield index, problem


def _names_a_call_about(step: Step, name: str, known: Iterable[str]) -> bool:
    """A call goes by name alone, so `web` will do where the only object is `web#2`."""
    by_name = isinstance(step, common.Refuse | common.Stall | common.Mend)
    if isinstance(step, Expect):
        by_uid = (*step.kept, *step.terminating, *step.gone, *step.skew_warnings)
        by_name = name in {*step.reads, *step.deletes, *step.last_delete}.difference(by_uid)
    return by_name and "#" not in name and key_of(name) in map(key_of, known)


def _wanted_kinds(step: Step, subject: Subject) -> Iterator[tuple[str, str]]:
    """A count of a node's binds or of a dependant's deletes would be 0, whatever happened."""
    usual = "Job" if subject == "collector" else "pod"
    if isinstance(step, Expect):
        for key in sorted(step.model_fields_set - {"kept", "terminating", "gone"}):
            names = getattr(step, key)
            for name in names if isinstance(names, list | dict) else ():
                yield name, "node" if key == "load" else usual
    elif not isinstance(step, collector.RemoveFinalizer):
        for name in step.mentions():
            yield name, "node" if hasattr(step, "node") else usual


def _misfits(step: Step, scenario: Scenario) -> Iterator[str]:
    given, subject = scenario.given, scenario.subject
    if isinstance(step, Expect):
        for key in sorted(step.model_fields_set - Expect.keys[subject]):
            yield f"'{key}' cannot be expected in a {subject} case"
        for name in (*step.reads, *step.deletes, *step.last_delete):
            if "#" in name:
                yield f"API calls go by name alone: write '{name.partition('#')[0]}'"
    elif isinstance(step, common.Refuse | common.Stall):
        if not set(step.needs(subject)) <= everything(subject):
            yield f"a {subject} case cannot {step.verb} '{step.call}'"
    elif isinstance(step, queue.Gate | queue.Ungate) and step.by not in given.plugins:
        yield f"'{step.by}' is not in given.plugins{suggestion(step.by, given.plugins)}"
    elif isinstance(step, queue.PatchStatus) and not given.features.SchedulerAsyncAPICalls:
        yield "needs given.features.SchedulerAsyncAPICalls: true"


class _World:
    """What follows from the steps alone, whatever the target does."""

    def __init__(self, scenario: Scenario) -> None:
        self.known: set[str] = set()
        self._running = scenario.given.running
        self._closed = False
        self._elapsed = 0
        self._submitted: dict[str, str] = {}
        self._removed: set[str] = set()
        self._faults: set[tuple[str, str]] = set()

    def follow(self, step: Step) -> Iterator[str]:
        if isinstance(step, common.Advance):
            self._elapsed += step.by
            if self._elapsed > MAX_DURATION:
                yield "a case may last 24h at most; backdate with set_phase's 'at' instead"
        elif isinstance(step, common.Start | collector.Stop):
            if self._running == isinstance(step, common.Start):
                yield f"it is {'running' if self._running else 'stopped'} already"
            self._running = not self._running
        elif isinstance(step, common.Refuse | common.Stall):
            self._faults.add((step.call, key_of(step.of)))
        elif isinstance(step, common.Mend):
            if (step.call, key_of(step.of)) not in self._faults:
                yield f"no earlier step refuses or stalls the '{step.call}' of '{step.of}'"
        elif isinstance(step, queue.Close):
            if self._closed:
                yield "the queue is closed already"
            self._closed = True
        elif isinstance(step, scheduler.SubmitPod | scheduler.AddNode):
            (name,) = step.introduces()
            holder = self._submitted.get(key_of(name))
            if holder and holder not in self._removed:
                yield f"'{holder}' still has that name"
            self._submitted[key_of(name)] = name
        elif isinstance(step, scheduler.EditPod | scheduler.RemovePod | scheduler.RemoveNode):
            (name,) = step.mentions()
            if name in self._removed:
                yield f"'{name}' was removed"
            if not isinstance(step, scheduler.EditPod):
                self._removed.add(name)
