"""The schedulers of a cluster: the one that cases share, and one for each case that needs it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from vcspec.target_api import Refuse, Scenario, needs
from vcspec.target_api import scheduler_verbs as verbs
from vcspec_e2e import labels
from vcspec_e2e.kube.resources import PODS, PRIORITY_CLASSES, Object
from vcspec_e2e.run import LiveRun
from vcspec_e2e.subjects.base import Controls, LiveSubject, first_reason
from vcspec_e2e.subjects.interceptor import Interceptor
from vcspec_e2e.subjects.probe import Probe, Taken
from vcspec_e2e.subjects.scheduler.attempt import SchedulerAttempt, order_matters
from vcspec_e2e.subjects.scheduler.nodes import homeless_pod, was_tried

_VERBS = {"submit_pod", "edit_pod", "remove_pod", "priorities", "add_node", "remove_node"}
_VERBS |= {"marked-deletes", "edit_node", "finish_pod", "returning-nodes", "others-pods"}
_ORPHANS = "news of a pod whose node is gone would crash an agent scheduler that is not ours alone"


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What a cluster has to schedule with."""

    name: str
    controls: Controls
    another: Callable[[str], Controls] | None = None
    """Makes one more, with a switch, under the name that it is given."""
    sets_workers: bool = False
    room: str = "cpu"
    """The resource that stands for a case's `cpu`."""
    others_listen: bool = False
    """Schedulers that are not ours to crash hear of every pod and node."""


class Schedulers(LiveSubject):
    side_by_side = 6

    def __init__(self, run: LiveRun, setup: Setup) -> None:
        self.run, self.setup = run, setup
        self.namespace = cache(run.new_namespace)
        self._classes: dict[int, str] = {}
        self._lock = threading.RLock()
        self.probes = []
        self.shared = Scheduler(self, setup.name, setup.controls)
        controls = setup.controls
        offered = {
            "start": setup.another,
            "stop": setup.another,
            "workers": setup.another,
            "api-log": controls.log,
            "refuse:bind": setup.another and controls.faults and controls.log,
            "stall:bind": isinstance(controls.faults, Interceptor),
            "counted-refusals": isinstance(controls.faults, Interceptor),
        }
        offers = _VERBS | {offer for offer, on in offered.items() if on}
        self.offers = frozenset(offers - controls.missing.keys())

    def why_not(self, scenario: Scenario) -> str | None:
        needed = needs(scenario)
        if reason := first_reason(self.setup.controls.missing, needed):
            return reason
        if not needed - {"long-waits"} <= self.offers:
            return None
        if (scenario.given.workers or 1) > 1 and not self.setup.sets_workers:
            return "the scheduler's number of workers cannot be set"
        if any(isinstance(step, Refuse) and step.answer != "error" for step in scenario.steps):
            return None if "stall:bind" in self.offers else "only a proxy can answer NotFound"
        return _ORPHANS if self.setup.others_listen and _may_orphan_pods(scenario) else None

    def runs_alone(self, scenario: Scenario) -> bool:
        disturbed = order_matters(scenario) or _has_gated_pods(scenario)
        return disturbed and not self._needs_its_own(scenario)

    def attempt(self, scenario: Scenario, lead: int) -> SchedulerAttempt:
        if self.setup.another and self._needs_its_own(scenario):
            name = self.run.new_name()
            own = Scheduler(self, name, self.setup.another(name), shared=False)
            return SchedulerAttempt(self.run, scenario, own)
        with self._lock:
            if not self.shared.running:
                self.shared.start(None)
        return SchedulerAttempt(self.run, scenario, self.shared)

    def _needs_its_own(self, scenario: Scenario) -> bool:
        """Other cases' pods would change what a worker sees while a bind is under way."""
        needed = needs(scenario) & {"start", "stop", "workers", "refuse:bind", "stall:bind"}
        disturbed = order_matters(scenario) or _has_gated_pods(scenario)
        return bool(self.setup.another and (needed or disturbed or _may_orphan_pods(scenario)))

    def priority_class(self, priority: int) -> str:
        """Priority 0 gets one too, or the pod could preempt, or take a cluster's default."""
        with self._lock:
            if priority not in self._classes:
                name = self.run.new_name()
                self.run.create(
                    PRIORITY_CLASSES, None, name, value=priority, preemptionPolicy="Never"
                )
                self._classes[priority] = name
            return self._classes[priority]


def _has_gated_pods(scenario: Scenario) -> bool:
    """Volcano asks to bind them, and is refused."""
    gated = any(isinstance(step, verbs.SubmitPod) and step.gated for step in scenario.steps)
    return gated and "add_node" in needs(scenario)


def _may_orphan_pods(scenario: Scenario) -> bool:
    submitted = False
    for step in scenario.steps:
        submitted |= isinstance(step, verbs.SubmitPod)
        if submitted and isinstance(step, verbs.RemoveNode):
            return True
    return False


class Scheduler:
    def __init__(
        self, all_: Schedulers, name: str, controls: Controls, shared: bool = True
    ) -> None:
        self.all, self.name, self.controls, self.shared = all_, name, controls, shared
        self.running = controls.switch is None
        self._baits: list[Object] = []
        self._probe = Probe(all_.run, "the scheduler", self._homeless_pod)
        all_.probes.append(self._probe)

    @property
    def listening(self) -> bool:
        return self.running and not self._probe.deaf

    def probe(self, since: float | None = None, seconds: float | None = None) -> float | None:
        """A bait is deleted once it has been tried, since it would be tried again and again."""
        run = self.all.run
        answered = self._probe(since or run.pulse.earliest(), seconds) if self.running else None
        for bait in [bait for bait in self._baits if was_tried(run.sighting(PODS, bait).latest)]:
            run.api.delete(PODS, bait)
            with suppress(ValueError):  # another case got there first
                self._baits.remove(bait)
        return answered

    def start(self, workers: int | None) -> float:
        """Gives how long it took."""
        assert self.controls.switch
        began = time.monotonic()
        self.controls.switch.start(workers)
        self.running = True
        self.probe(seconds=self.all.run.patience)
        return time.monotonic() - began

    def stop(self) -> None:
        assert self.controls.switch
        self.running = False
        self.controls.switch.stop()

    def _homeless_pod(self) -> Taken:
        run, marks = self.all.run, {"labels": {labels.SCHEDULER: self.name}}
        spec = homeless_pod(self.name) | {"priorityClassName": self.all.priority_class(0)}
        pod = run.create(PODS, self.all.namespace(), run.new_name(), metadata=marks, spec=spec)
        self._baits.append(pod)
        return lambda: run.pulse.latest() if was_tried(run.sighting(PODS, pod).latest) else None
