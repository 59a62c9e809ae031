"""A scheduler of a cluster, and the pods that are made for it."""

import threading
from collections.abc import Callable
from functools import cache

from vcspec_e2e import labels
from vcspec_e2e.kube.resources import PODS, PRIORITY_CLASSES, Object, condition
from vcspec_e2e.run import LiveRun
from vcspec_e2e.subjects.collector.jobs import pod_spec
from vcspec_e2e.subjects.collector.subject import Switch
from vcspec_e2e.subjects.probe import Probe, Taken


class Schedulers:
    """The one that cases share and, where we can run more, one for each case that needs its own."""

    def __init__(
        self, run: LiveRun, name: str, switch_for: Callable[[str], Switch] | None = None
    ) -> None:
        self.run = run
        self.namespace = cache(run.new_namespace)
        self._switch_for = switch_for
        self._classes: dict[int, str] = {}
        self._lock = threading.RLock()
        self.probes: list[Probe] = []
        self._shared = Scheduler(self, name, switch_for(name) if switch_for else None)

    def shared(self) -> "Scheduler":
        with self._lock:
            if not self._shared.running:
                self._shared.start(None)
        return self._shared

    def own(self) -> "Scheduler":
        assert self._switch_for, "only a target with a switch offers start and workers"
        name = self.run.new_name()
        return Scheduler(self, name, self._switch_for(name))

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


class Scheduler:
    def __init__(self, all_: Schedulers, name: str, switch: Switch | None) -> None:
        self._all = all_
        self._name = name
        self._switch = switch
        self._baits: list[Object] = []
        self.running = switch is None
        self.probe = Probe(all_.run, "the scheduler", self._homeless_pod)
        all_.probes.append(self.probe)

    def start(self, workers: int | None) -> None:
        assert self._switch
        self._switch.start(workers)
        self.running = True
        self.probe(seconds=self._all.run.patience)

    def stop(self) -> None:
        assert self._switch
        self._switch.stop()
        self.running = False

    def pod_spec(self, case: str, cpu: int, priority: int) -> Object:
        """A pod that fits only the nodes of `case`, whatever taints the cluster adds to them."""
        return pod_spec(
            str(cpu),
            schedulerName=self._name,
            priorityClassName=self._all.priority_class(priority),
            nodeSelector={labels.CASE: case},
            tolerations=[{"operator": "Exists"}],
        )

    def _homeless_pod(self) -> Taken:
        run = self._all.run
        for bait in [bait for bait in self._baits if self._tried(bait)]:
            run.api.delete(PODS, bait)  # or every new node would wake it
            self._baits.remove(bait)
        spec = self.pod_spec("none", 1, 0)
        pod = run.create(PODS, self._all.namespace(), run.new_name(), spec=spec)
        self._baits.append(pod)
        return lambda: run.pulse.latest() if self._tried(pod) else None

    def _tried(self, pod: Object) -> bool:
        return bool(condition(self._all.run.sighting(PODS, pod).latest, "PodScheduled"))
