"""A correct scheduler with no queue and no workers, as a target."""

from collections import Counter
from contextlib import contextmanager

from vcspec.base.values import key_of
from vcspec.targets.base import Target, TargetInfo
from vcspec_reference.calls import Faults

OFFERS = frozenset(
    {"add_node", "remove_node", "submit_pod", "edit_pod", "remove_pod", "start", "priorities"}
    | {"api-log", "long-waits", "refuse:bind", "counted-refusals"}
    | {"edit_node", "finish_pod", "returning-nodes", "stop"}
)
ROUND = 700
RETRY = 15_000


class Rounds:
    """Goes through all waiting pods every 700 ms, best fit first, and rests a refused one."""

    def __init__(self, given):
        self.running, self.now = given.running, 0
        self.sizes, self.pods, self.resting = {}, {}, {}
        self.nodes, self.conditions, self.binds = {}, {}, Counter()
        self.faults = Faults()

    def __call__(self, step):
        if step.verb != "expect":
            getattr(self, step.verb)(step)
        parts = ("nodes", "conditions", "binds")
        return {"state": {part: dict(getattr(self, part)) for part in parts}}

    def start(self, step):
        self.running = True

    def add_node(self, step):
        self.sizes[step.node.partition("#")[0]] = step.cpu

    edit_node = add_node

    def stop(self, step):
        self.running, self.resting = False, {}

    def remove_node(self, step):
        del self.sizes[step.node.partition("#")[0]]

    def submit_pod(self, step):
        self.pods[step.pod], self.nodes[step.pod] = step, None
        if step.gated:
            self.conditions[step.pod] = "SchedulingGated"

    def edit_pod(self, step):
        if step.ungate:
            self.pods[step.pod] = self.pods[step.pod].model_copy(update={"gated": False})

    def finish_pod(self, step):
        if self.nodes[step.pod]:
            self.pods[step.pod] = self.pods[step.pod].model_copy(update={"cpu": 0})

    def remove_pod(self, step):
        for table in (self.pods, self.nodes, self.conditions):
            table.pop(step.pod, None)

    def refuse(self, step):
        self.faults.refuse(step.call, key_of(step.of), step.answer, step.times)

    def mend(self, step):
        self.faults.mend(step.call, key_of(step.of))

    def advance(self, step):
        end = self.now + step.by
        for time in range(self.now - self.now % ROUND + ROUND, end + 1, ROUND):
            for pod in sorted(self.pods.values(), key=lambda pod: -pod.priority):
                ready = not pod.gated and self.resting.get(pod.pod, 0) <= time
                if self.running and ready and not self.nodes[pod.pod]:
                    self._place(pod, time)
        self.now = end

    def _place(self, pod, time):
        free = Counter(self.sizes)
        for name, node in self.nodes.items():
            free[node] -= self.pods[name].cpu
        fitting = [node for node in self.sizes if free[node] >= pod.cpu]
        if not fitting:
            self.conditions[pod.pod] = "Unschedulable"
            return
        self.binds[pod.pod] += 1
        if self.faults.call("bind", key_of(pod.pod)).status == "ok":
            self.nodes[pod.pod] = min(fitting, key=free.get)
            self.conditions.pop(pod.pod, None)
        else:
            self.resting[pod.pod] = time + RETRY


class RoundsTarget(Target):
    info = TargetInfo(name="rounds", version="1", offers={"scheduler": OFFERS}, profile="volcano")

    @contextmanager
    def session(self, scenario):
        yield Rounds(scenario.given)
