"""The pods and nodes of one scheduler case, and what can be seen of them."""

from collections import Counter

from vcspec.target_api import Brief, State, key_of
from vcspec.target_api import scheduler_verbs as verbs
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.resources import NODES, PODS, Object, condition, to_timestamp
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.component import QUIET
from vcspec_e2e.subjects.pods import pod_spec
from vcspec_e2e.subjects.scheduler.nodes import drain, was_tried
from vcspec_e2e.subjects.scheduler.subject import Schedulers
from vcspec_reference.rules.outages import name_of

URGENCY = "volcano.sh/scheduling-priority"
_ROOM = "vcspec.test/cpu"  # a case's cpu in a cluster with DaemonSets, since none asks for it


class World(Attempt):
    """Each verb about a pod or a node is the method of its name."""

    def __init__(self, schedulers: Schedulers, scenario: Brief) -> None:
        self._schedulers, self._scheduler = schedulers, schedulers.arrange(scenario)
        super().__init__(schedulers.run, scenario, self._scheduler.controls)
        self._room = _ROOM if schedulers.others_listen else "cpu"
        self._case = self.run.new_name()
        self._pods: dict[str, Object] = {}
        self._removed: set[str] = set()
        self._cpus: dict[str, int] = {}
        self._nodes: dict[str, Object] = {}
        self._node_names = [name_of(n) for s in scenario.steps if (n := vars(s).get("node"))]
        self.refused: set[str] = set()  # keys, mended ones included

    # What the case can see.

    def _latest(self, pod: str) -> Object:
        return self.run.observed(PODS, self._pods[pod]).latest

    def node(self, pod: str) -> str | None:
        real = self._latest(pod)["spec"].get("nodeName") or None
        return next((node for node in self._node_names if self._real_name(node) == real), real)

    def binds(self) -> dict[str, list[Call]]:
        log = self.controls.log
        by_uid = {pod["metadata"]["uid"]: name for name, pod in self._pods.items()}
        by_name = {self.place(name): name for name in self._pods}
        binds: dict[str, list[Call]] = {}
        for namespace in {namespace for namespace, _ in by_name}:
            for call in log(namespace) if log else ():
                uid = call.body.get("metadata", {}).get("uid")
                if pod := by_uid.get(uid) or by_name.get((namespace, call.name)):
                    binds.setdefault(pod, []).append(call)
        return binds

    def timed_binds(self) -> dict[str, list[Call]]:
        """Of the pods whose binds were refused, and which so come back by the clock."""
        return {
            pod: calls
            for pod, calls in self.binds().items()
            if key_of(pod) in self.refused and pod not in self._removed
        }

    def view(self, until: float) -> State:
        """Without the retries of refused binds that came at `until` or later."""
        binds = Counter({pod: len(calls) for pod, calls in self.binds().items()})
        ahead = Counter(
            pod
            for pod, calls in self.timed_binds().items()
            for call in calls[1:]
            if call.received >= until
        )
        nodes, conditions = {}, {}
        for pod in self._pods:
            if pod not in self._removed:
                nodes[pod] = None if pod in ahead else self.node(pod)
                scheduled = condition(self._latest(pod), "PodScheduled")
                if scheduled.get("status") == "False":
                    conditions[pod] = scheduled.get("reason", "")
                elif pod in ahead:
                    conditions[pod] = "SchedulerError"  # all that the watch has kept is the bind
        logged = {"binds": dict(binds - ahead)} if self.controls.log else {}
        return {"nodes": nodes, "conditions": conditions, **logged}

    def unsettled(self) -> set[str]:
        """The pods for which the scheduler has not done all that it can for now."""
        present = {pod: self.node(pod) for pod in self._pods if pod not in self._removed}
        free = {name_of(node): self._cpus[node] for node in self._nodes}
        for pod, node in present.items():
            if node in free:
                free[node] -= self._cpus[pod]
        timed, proxy = self.timed_binds(), self.controls.interceptor
        stalled = {p for p, calls in self.binds().items() if proxy and proxy.is_stalled(calls[-1])}

        def waits(pod: str) -> bool:
            latest = self._latest(pod)
            no_room = stalled or self._cpus[pod] > max(free.values(), default=0)
            blocked = was_tried(latest) and (pod in timed or no_room)
            foreign = latest["spec"]["schedulerName"] != self._scheduler.name
            return bool(blocked or foreign or latest["spec"].get("schedulingGates"))

        return {pod for pod, node in present.items() if not (node or pod in stalled or waits(pod))}

    # The verbs.

    def add_node(self, step: verbs.AddNode) -> None:
        name, now = self._real_name(step.node), to_timestamp(self.run.clock.earliest())
        ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": now}
        taint = {"key": labels.CASE, "value": self._case, "effect": "NoSchedule"}
        marks = {labels.CASE: self._case, "kubernetes.io/hostname": name}
        self._cpus[step.node] = step.cpu
        self._nodes[step.node] = self.run.create(
            NODES,
            None,
            name,
            metadata={"labels": marks | {labels.SCHEDULER: self._scheduler.name}},
            spec={"taints": [taint]},
            status=self._size(step.cpu) | {"conditions": [ready]},
        )
        self._await_nodes()

    def _real_name(self, node: str) -> str:
        """By number, since a node's name must fit in a label."""
        return f"{self._case}-{self._node_names.index(name_of(node))}"

    def edit_node(self, step: verbs.EditNode) -> None:
        self._cpus[step.node] = step.cpu
        path = NODES.path_of(self._nodes[step.node], "status")
        self.run.api.patch(path, {"status": self._size(step.cpu)})
        self._await_nodes()

    def _size(self, cpu: int) -> Object:
        room = {"cpu": "1000", "memory": "1Ti", "pods": "1000", self._room: str(cpu)}
        return {"capacity": room, "allocatable": room}

    def remove_node(self, step: verbs.RemoveNode) -> None:
        node = self._nodes.pop(step.node)
        if self._schedulers.others_listen:  # so the case has put no pod on it
            drain(self.run.api, node)
            self._schedulers.shared.probe()
        elif self._pods:  # news of a bind that came after the node's end would crash Volcano
            self._await_nodes()
        self.run.api.delete(NODES, node)
        self._await_nodes()

    def _await_nodes(self) -> None:
        """Nodes and pods reach a scheduler by different watches, so one can overtake the other."""
        if self._scheduler.running:
            self._scheduler.probe()
            self.run.sleep(QUIET)

    def submit_pod(self, step: verbs.SubmitPod) -> None:
        """It fits only the nodes of this case, whatever taints the cluster adds to them."""
        spec = pod_spec(
            schedulerName=self._scheduler.name + "-other" * step.foreign,
            nodeName=self._real_name(step.node) if step.node else "",
            priorityClassName=self._schedulers.priority_class(step.priority),
            nodeSelector={labels.CASE: self._case},
            tolerations=[{"operator": "Exists"}],
            schedulingGates=[{"name": "vcspec.test/gate"}] * step.gated,
        )
        resources = spec["containers"][0]["resources"]
        resources["requests"][self._room] = str(step.cpu)
        resources["limits"] = {self._room: str(step.cpu)}
        metadata = {
            "labels": {labels.SCHEDULER: self._scheduler.name},
            "annotations": {} if step.urgency is None else {URGENCY: step.urgency},
        }
        self._cpus[step.pod] = step.cpu
        self._pods[step.pod] = self.run.create(
            PODS, *self.place(step.pod), metadata=metadata, spec=spec
        )

    def edit_pod(self, step: verbs.EditPod) -> None:
        marks: Object = {}
        if step.labels is not None:
            old = self._latest(step.pod)["metadata"]["labels"]
            marks = dict.fromkeys(old) | step.labels | self._pods[step.pod]["metadata"]["labels"]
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

    def finish_pod(self, step: verbs.FinishPod) -> None:
        if self.node(step.pod):
            path = PODS.path_of(self._pods[step.pod], "status")
            self.run.api.patch(path, {"status": {"phase": step.phase}})
            self._cpus[step.pod] = 0

    def delete_pod(self, step: verbs.RemovePod) -> None:
        if self.controls.interceptor and self.interceptor.settles_races and not step.marked:
            self.interceptor.unmarked.add(self._pods[step.pod]["metadata"]["uid"])
        self.run.api.delete(PODS, self._pods[step.pod])
        self._removed.add(step.pod)

    def close(self) -> None:
        """Where every node is heard of by several schedulers, they stay until the run ends."""
        api, scheduler = self.run.api, self._scheduler
        if scheduler is not self._schedulers.shared and scheduler.running:
            scheduler.stop()
        for name in self._pods.keys() - self._removed:
            api.delete(PODS, self._pods[name])
        if self._nodes and not self._schedulers.controls.another:
            for node in self._nodes.values():
                drain(api, node)
            if scheduler.probe():
                for node in self._nodes.values():
                    api.delete(NODES, node)
