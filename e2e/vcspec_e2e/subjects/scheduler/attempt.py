"""A scheduler case in real time."""

import math
from collections import Counter

from vcspec.target_api import (
    Advance,
    Expect,
    Mend,
    Refuse,
    Reply,
    Scenario,
    Start,
    State,
    Step,
    TargetError,
    key_of,
)
from vcspec.target_api import scheduler_verbs as verbs
from vcspec_e2e import labels
from vcspec_e2e.kube.api import ApiError
from vcspec_e2e.kube.audit import Call
from vcspec_e2e.kube.resources import NAMESPACES, NODES, PODS, Object, condition, to_timestamp
from vcspec_e2e.run import Behind, LiveRun
from vcspec_e2e.subjects.attempt import Attempt, meets
from vcspec_e2e.subjects.probe import QUIET
from vcspec_e2e.subjects.scheduler.subject import Schedulers

URGENCY = "volcano.sh/scheduling-priority"


def order_matters(scenario: Scenario) -> bool:
    """Pods that wait in a running scheduler come back in the order of their backoff windows, which
    the nodes of other cases would upset."""
    ranked = any(isinstance(step, verbs.SubmitPod) and step.priority for step in scenario.steps)
    return ranked and scenario.given.running


class SchedulerAttempt(Attempt):
    """A scheduler's timers count from its last failure and fire on whole seconds. So the case's
    clock may slip by whole seconds, to stay in the second in which that failure really came."""

    def __init__(self, run: LiveRun, scenario: Scenario, schedulers: Schedulers) -> None:
        super().__init__(run, scenario)
        run.mirror(PODS)
        self._own = not scenario.given.running or scenario.given.workers is not None
        self._scheduler = schedulers.own() if self._own else schedulers.shared()
        self._case = run.new_name()
        self._now = scenario.given.start
        self._zero = 0  # the server's whole second at which the case's clock is 0
        self._slipped = False
        self._pods: dict[str, Object] = {}
        self._removed: set[str] = set()
        self._cpus: dict[str, int] = {}
        self._nodes: dict[str, Object] = {}
        self._node_names: dict[str, str] = {}
        self._refused: set[str] = set()  # keys, mended ones included

    def perform(self, index: int, step: Step) -> Reply:
        if index == 0:
            self._begin()
        if isinstance(step, Advance):
            self._now += step.by
        elif isinstance(step, Expect):
            self.run.sleep_until(self._moment(index))
            return {"state": self._expect(step)}
        else:
            self.run.sleep_until(self._moment(index))
            self._act(step)
        return {"state": self._view()}

    def close(self) -> None:
        if self._own:
            self._scheduler.stop()
        for name in self._pods.keys() - self._removed:
            self.run.api.delete(PODS, self._pods[name])
        for node in self._nodes.values():
            self.run.api.delete(NODES, node)

    def _begin(self) -> None:
        given = self.scenario.given
        if self._own and given.running:
            self._scheduler.start(given.workers)
        self.place("default")
        self._zero = math.ceil(self.run.pulse.earliest())

    def _moment(self, index: int) -> float:
        """Early enough in its second for the next action to end within that second."""
        begin = self._now
        second, later = self._now // 1000, self._now
        for step in self.scenario.steps[index:]:
            if isinstance(step, Advance):
                later += step.by
            elif not isinstance(step, Expect) and later // 1000 == second:
                begin = min(begin, 1000 * second + 500)
        return self._zero + begin / 1000

    def _second_ends(self) -> int:
        return self._zero + self._now // 1000 + 1

    def _act(self, step: Step) -> None:
        self._settle()
        backing_off = {pod for pod, binds in self._binds().items() if binds and not self._node(pod)}
        getattr(self, step.verb)(step)
        if self._refused:
            self._settle()
        timed = {pod: binds for pod, binds in self._binds().items() if self._is_timed(pod)}
        if any(
            timed[pod][-1].received >= self._second_ends() for pod in backing_off & timed.keys()
        ):
            raise Behind(f"a bind was retried before {step.verb} had ended")
        if not backing_off & timed.keys():
            first_binds = [binds[0].received for pod, binds in timed.items() if not self._node(pod)]
            reached = max(first_binds, default=self.run.pulse.earliest())
            self._slip(math.floor(reached) + 1 - self._second_ends())

    def _slip(self, seconds: int) -> None:
        if seconds > 0:
            self._zero += seconds
            self._slipped = True

    def _settle(self) -> None:
        """In a case, the scheduler has done all that it can before the next step."""

        def settled() -> bool:
            state = self._view(math.inf)
            free = {node: self._cpus[node] for node in self._nodes}
            for pod, node in state["nodes"].items():
                if node in free:
                    free[node] -= self._cpus[pod]
            binds = self._binds()
            return all(
                node
                or self._latest(pod)["spec"].get("schedulingGates")
                or (pod in binds and pod in state["conditions"] and self._is_timed(pod))
                or (pod in state["conditions"] and self._cpus[pod] > max(free.values(), default=0))
                for pod, node in state["nodes"].items()
            )

        if self._scheduler.running and not self._scheduler.probe.deaf:
            self.run.wait(settled, self.run.tolerance)

    def _expect(self, step: Expect) -> State:
        def view() -> State:
            """A retry may come some seconds late, and the case's clock then follows it."""
            behind = math.floor(self.run.pulse.latest()) + 1 - self._second_ends()
            for late in range(behind + 1 if self._refused else 0):
                if meets(step, self._view(self._second_ends() + late)):
                    self._slip(late)
                    break
            return self._view()

        state = self.judge(step, self.run.pulse.earliest(), view, self._catch_up)
        if self._slipped and order_matters(self.scenario) and not meets(step, state):
            raise Behind("steps of one second took longer, which can change the order of retries")
        return state

    def _catch_up(self, since: float) -> None:
        if self._scheduler.running:
            self._scheduler.probe(since)

    # What the case can see.

    def _latest(self, pod: str) -> Object:
        return self.run.sighting(PODS, self._pods[pod]).latest

    def _node(self, pod: str) -> str | None:
        real = self._latest(pod)["spec"].get("nodeName")
        return self._node_names.get(real, real) if real else None

    def _is_timed(self, pod: str) -> bool:
        return key_of(pod) in self._refused and pod not in self._removed

    def _binds(self) -> dict[str, list[Call]]:
        audit = self.run.audit
        by_uid = {pod["metadata"]["uid"]: name for name, pod in self._pods.items()}
        by_name = {self.place(name): name for name in self._pods}
        binds: dict[str, list[Call]] = {}
        for namespace in self.namespaces.values():
            for call in audit.calls(namespace) if audit else ():
                uid = call.body.get("metadata", {}).get("uid")
                if pod := by_uid.get(uid) or by_name.get((namespace, call.name)):
                    binds.setdefault(pod, []).append(call)
        return binds

    def _view(self, until: float | None = None) -> State:
        """Without the retries of refused binds that came after the case's present second."""
        until = self._second_ends() if until is None else until
        binds: Counter[str] = Counter()
        ahead = set()
        for pod, calls in self._binds().items():
            retries = calls[1:] if self._is_timed(pod) else []
            later = sum(call.received >= until for call in retries)
            binds[pod] = len(calls) - later
            if later:
                ahead.add(pod)
        nodes, conditions = {}, {}
        for pod in self._pods:
            if pod not in self._removed:
                nodes[pod] = None if pod in ahead else self._node(pod)
                scheduled = condition(self._latest(pod), "PodScheduled")
                if scheduled.get("status") == "False":
                    conditions[pod] = scheduled.get("reason", "")
                elif pod in ahead:
                    conditions[pod] = "SchedulerError"  # all that the watch has kept is the bind
        logged = {"binds": dict(binds)} if self.run.audit else {}
        return {"nodes": nodes, "conditions": conditions, **logged}

    # The verbs.

    def start(self, step: Start) -> None:
        self._scheduler.start(self.scenario.given.workers)

    def add_node(self, step: verbs.AddNode) -> None:
        name, now = self.run.new_name(), to_timestamp(self.run.pulse.earliest())
        room = {"cpu": str(step.cpu), "memory": "1Ti", "pods": "1000"}
        ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": now}
        taint = {"key": labels.CASE, "value": self._case, "effect": "NoSchedule"}
        self._node_names[name], self._cpus[step.node] = step.node, step.cpu
        self._nodes[step.node] = self.run.create(
            NODES,
            None,
            name,
            metadata={"labels": {labels.CASE: self._case, "kubernetes.io/hostname": name}},
            spec={"taints": [taint]},
            status={"capacity": room, "allocatable": room, "conditions": [ready]},
        )
        self._await_nodes()

    def remove_node(self, step: verbs.RemoveNode) -> None:
        self.run.api.delete(NODES, self._nodes.pop(step.node))
        self._await_nodes()

    def _await_nodes(self) -> None:
        """Nodes and pods reach a scheduler by different watches, so a pod could overtake a node."""
        if self._scheduler.running:
            self._scheduler.probe()
            self.run.sleep_until(self.run.pulse.earliest() + QUIET)

    def submit_pod(self, step: verbs.SubmitPod) -> None:
        spec = self._scheduler.pod_spec(self._case, step.cpu, step.priority)
        spec["schedulingGates"] = [{"name": "vcspec.test/gate"}] * step.gated
        metadata = {"annotations": {} if step.urgency is None else {URGENCY: step.urgency}}
        namespace, name = self.place(step.pod)
        self._cpus[step.pod] = step.cpu
        self._pods[step.pod] = self.run.create(PODS, namespace, name, metadata=metadata, spec=spec)

    def edit_pod(self, step: verbs.EditPod) -> None:
        marks: Object = {}
        if step.labels is not None:
            old = self._latest(step.pod)["metadata"]["labels"]
            marks = dict.fromkeys(old) | step.labels | {labels.RUN: self.run.id}
        touch = self.run.new_name()
        changes = {
            "metadata": {"labels": marks, "annotations": {"vcspec/touched": touch}},
            "spec": {"schedulingGates": None} if step.ungate else {},
        }
        self.run.api.patch(PODS.path_of(self._pods[step.pod]), changes)
        self.run.wait(
            lambda: touch in self._latest(step.pod)["metadata"].get("annotations", {}).values(),
            self.run.tolerance,
        )

    def remove_pod(self, step: verbs.RemovePod) -> None:
        self.run.api.delete(PODS, self._pods[step.pod])
        self._removed.add(step.pod)

    def refuse(self, step: Refuse) -> None:
        self._refused.add(key_of(step.of))
        self._refuse_binds(step.of, True)

    def mend(self, step: Mend) -> None:
        if key_of(step.of) in self._refused:
            self._refuse_binds(step.of, False)

    def _refuse_binds(self, pod: str, refuse: bool) -> None:
        run, (namespace, name) = self.run, self.place(pod)
        mark = {labels.REFUSE_BIND + name: "true" if refuse else None}
        run.api.patch(NAMESPACES.path(None, namespace), {"metadata": {"labels": mark}})
        if not run.wait(lambda: binds_are_refused(run, namespace, name) == refuse, run.patience):
            raise TargetError("the policy that refuses binds does not take effect")


def binds_are_refused(run: LiveRun, namespace: str, pod: str) -> bool:
    binding = {"metadata": {"name": pod}, "target": {"name": "nowhere"}}
    try:
        path = PODS.path(namespace, pod, "binding")
        run.api.request("POST", path, binding, query={"dryRun": "All"})
    except ApiError as error:
        return "ValidatingAdmissionPolicy" in error.message
    return False
