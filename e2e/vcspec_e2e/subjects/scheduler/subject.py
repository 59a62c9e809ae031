"""The schedulers of a cluster: the one that cases share, and one for each case that needs it."""

import threading
from functools import partial
from itertools import dropwhile
from typing import Any

from vcspec.target_api import Refuse, Scenario, needs
from vcspec.target_api import scheduler_verbs as verbs
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.resources import PODS, PRIORITY_CLASSES, Object
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.base import Controls, LiveSubject
from vcspec_e2e.subjects.component import Answered, Component
from vcspec_e2e.subjects.scheduler.nodes import unschedulable_pod, was_tried

_VERBS = {"submit_pod", "edit_pod", "remove_pod", "priorities", "add_node", "remove_node"}
_VERBS |= {"graceful-deletes", "absent-nodes"}
_VERBS |= {"marked-deletes", "edit_node", "finish_pod", "returning-nodes", "others-pods"}
_ORPHANS = "news of a pod whose node is gone would crash an agent scheduler that is not ours alone"


class Schedulers(LiveSubject):
    name = "scheduler"
    side_by_side = 6
    proxied = ("stall:bind", "counted-refusals", "lose:bind")

    def __init__(self, run: LiveRun, controls: Controls, name: str, others_listen: bool) -> None:
        """`others_listen`: schedulers that are not ours to crash hear of every pod and node."""
        offers = _VERBS | {"start", "stop", "workers"} if controls.another else _VERBS
        refuses = controls.another and controls.faults and controls.log
        super().__init__(run, controls, offers | {"refuse:bind"} if refuses else offers)
        self.others_listen = others_listen
        self._classes: dict[int, str] = {}
        self._lock = threading.RLock()
        self.shared = Scheduler(self, name, controls)

    def obstacle(self, scenario: Scenario) -> str | None:
        if (scenario.given.workers or 1) > 1 and not self.controls.sets_workers:
            return "the scheduler's number of workers cannot be set"
        if any(getattr(step, "priority", 0) > 10**9 for step in scenario.steps):
            return "only Kubernetes' own classes have so high a priority, and their pods preempt"
        if any(isinstance(step, Refuse) and step.answer != "error" for step in scenario.steps):
            return None if self.controls.interceptor else "only a proxy can answer NotFound"
        return _ORPHANS if self.others_listen and _may_orphan_pods(scenario) else None

    def runs_alone(self, scenario: Scenario) -> bool:
        return _is_easily_disturbed(scenario) and not self.controls.another

    def arrange(self, scenario: Scenario) -> "Scheduler":
        """Its own where other cases' pods would change what a worker sees during a bind."""
        controlled = needs(scenario) & {"start", "stop", "workers", "refuse:bind", "stall:bind"}
        needs_its_own = controlled or _is_easily_disturbed(scenario) or _may_orphan_pods(scenario)
        if self.controls.another and needs_its_own:
            name = self.run.new_name()
            return Scheduler(self, name, self.controls.another(name))
        with self._lock:
            if not self.shared.running:
                self.shared.start(None)
        return self.shared

    def priority_class(self, priority: int) -> str:
        """Priority 0 gets one too, or the pod could preempt, or take a cluster's default."""
        with self._lock:
            if priority not in self._classes:
                name, fields = self.run.new_name(), {"preemptionPolicy": "Never", "value": priority}
                self.run.create(PRIORITY_CLASSES, None, name, **fields)
                self._classes[priority] = name
            return self._classes[priority]


def order_matters(scenario: Scenario) -> bool:
    """Pods that wait in a running scheduler come back in the order of their backoff windows, which
    the nodes of other cases would upset."""
    ranked = any(isinstance(step, verbs.SubmitPod) and step.priority for step in scenario.steps)
    return ranked and scenario.given.running


def _is_easily_disturbed(scenario: Scenario) -> bool:
    """Volcano asks to bind a gated pod, and is refused."""
    gated = any(isinstance(step, verbs.SubmitPod) and step.gated for step in scenario.steps)
    return order_matters(scenario) or (gated and "add_node" in needs(scenario))


def _may_orphan_pods(scenario: Scenario) -> bool:
    later = dropwhile(lambda step: not isinstance(step, verbs.SubmitPod), scenario.steps)
    return "absent-nodes" in needs(scenario) or any(isinstance(s, verbs.RemoveNode) for s in later)


class Scheduler(Component):
    def __init__(self, schedulers: Schedulers, name: str, controls: Controls) -> None:
        super().__init__(schedulers.run, "the scheduler", self._unschedulable_pod, controls.switch)
        self._schedulers, self.name, self.controls = schedulers, name, controls
        self._pods: dict[str, Object] = {}

    def probe(self, *args: Any, **options: Any) -> float | None:
        """A canary is deleted once it has been tried, since it would be tried again and again."""
        run, answered = self.run, super().probe(*args, **options)
        for name, pod in list(self._pods.items()):
            if was_tried(run.observed(PODS, pod).latest) and self._pods.pop(name, {}):
                run.api.delete(PODS, pod)
        return answered

    def _unschedulable_pod(self) -> Answered:
        run, marks = self.run, {"labels": {labels.SCHEDULER: self.name}}
        ranked = {"priorityClassName": self._schedulers.priority_class(0)}
        pod = run.create_canary(PODS, metadata=marks, spec=unschedulable_pod(self.name) | ranked)
        self._pods[pod["metadata"]["name"]] = pod
        seen = partial(run.observed, PODS, pod)
        return lambda: seen().status_by if was_tried(seen().latest) else None
