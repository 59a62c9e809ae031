"""What owning a cluster adds: its audit log, its policies, and Volcano's Deployments.

Nothing here knows of kind or of containers, so it is tested on the local control plane.
"""

import copy
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from vcspec.target_api import TargetError, TargetSpec
from vcspec_e2e.clusters.existing.installed import Installed, Volcano
from vcspec_e2e.clusters.existing.target import attach
from vcspec_e2e.clusters.flags import flag_value, with_flags
from vcspec_e2e.clusters.settings import ClusterSettings
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import STRATEGIC
from vcspec_e2e.kube.calls import AuditLog
from vcspec_e2e.kube.policies import PolicyFaults
from vcspec_e2e.kube.resources import CONFIG_MAPS, DEPLOYMENTS, Object, Resource
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.base import Controls

FOLLOW = ["tail", "--lines=+1", "--follow=name", "--retry", "--sleep-interval=0.05"]
_NODE_SHARDS = Resource("shard.volcano.sh/v1alpha1", "nodeshards", "NodeShard")
_ROLLOUT = 120.0  # seconds
_LOG_SHOWS_WITHIN = 10.0


def own(
    spec: TargetSpec, kubeconfig: Path, follow_log: Sequence[str], tolerance: int, stack: ExitStack
) -> LiveTarget:
    """The target, once the chart is installed in the cluster that `spec` names."""
    ours = {"kubeconfig": kubeconfig, "made-up-nodes": True, "tolerance": tolerance}
    settings = ClusterSettings.model_validate(ours | {"skew": 0})  # one node has one clock
    return attach(spec, settings, stack, partial(_take_control, follow_log, stack))


def _take_control(
    follow_log: Sequence[str], stack: ExitStack, run: LiveRun, volcano: Volcano
) -> tuple[Controls, Controls]:
    controls = Controls(faults=PolicyFaults(run))
    try:
        controls = replace(controls, log=_open_audit_log(follow_log, stack, run).calls)
    except TargetError as error:
        controls = controls.without(str(error), "api-log", "refuse:bind")
    controller, agent = volcano.controller, volcano.agent
    if controller is None:
        raise TargetError("the chart has installed no controller manager that we recognise")
    # Volcano's default. Before 1.14 it has no sharding, and refuses a name that it does not know.
    default = "*,-sharding-controller" if run.api.serves(_NODE_SHARDS) else "*"
    gates = flag_value(controller.arguments, "--controllers") or default

    def collector(controllers: str) -> _Deployed:
        return _Deployed(run, controller, "--worker-threads-for-gc", {"--controllers": controllers})

    def another_scheduler(name: str) -> Controls:
        assert agent
        volcano.watched.append(twin := _twin_of(agent, name, run))
        flags = {"--scheduler-name": name, "--leader-elect": "false"}
        return replace(controls, switch=_Deployed(run, twin, "--scheduler-worker-count", flags))

    # The job controller would move unfinished Jobs on, and its reads look like the collector's.
    alone = collector(f"-job-controller,{gates}")
    collecting = replace(controls, switch=alone, with_job_controller=collector(gates))
    return collecting, replace(controls, another=another_scheduler if agent else None)


def _open_audit_log(follow: Sequence[str], stack: ExitStack, run: LiveRun) -> AuditLog:
    log, namespace = stack.enter_context(closing(AuditLog(follow))), run.new_namespace()
    run.api.find(CONFIG_MAPS.path(namespace, "vcspec-audit-check"))
    if not run.wait(lambda: log.calls(namespace), _LOG_SHOWS_WITHIN):
        raise TargetError("the API server's audit log does not show our requests")
    return log


def _twin_of(original: Installed, name: str, run: LiveRun) -> Installed:
    """With labels of its own, so that neither Deployment counts the other's pods."""
    spec, marks = copy.deepcopy(original.deployment["spec"]), {labels.SCHEDULER: name}
    spec["selector"], spec["replicas"] = {"matchLabels": marks}, 0
    spec["template"]["metadata"] = {"labels": marks}
    namespace = original.deployment["metadata"]["namespace"]
    return Installed(run.create(DEPLOYMENTS, namespace, name, spec=spec), original.container)


@dataclass(frozen=True)
class _Deployed:
    run: LiveRun
    component: Installed
    workers_flag: str
    flags: dict[str, str]

    def start(self, workers: int | None) -> None:
        self.stop()
        component, api = self.component, self.run.api
        flags = self.flags | ({self.workers_flag: str(workers)} if workers else {})
        arguments = with_flags(component.container.get("args", []), flags)
        container = {"name": component.container["name"], "args": arguments}
        pod = {"containers": [container], "terminationGracePeriodSeconds": 1}
        self._change({"replicas": 1, "template": {"spec": pod}})
        if not self.run.wait(lambda: component.note_restarts(api), _ROLLOUT, interval=0.1):
            words = next((component.log_tail(api, p) for p in component.pods(api).values()), "")
            raise TargetError(f"{component.name} has no ready pod after {_ROLLOUT:g} s{words}")

    def stop(self) -> None:
        component, api = self.component, self.run.api
        component.check(api)
        component.restarts = {}
        self._change({"replicas": 0})
        if not self.run.wait(lambda: not component.pods(api), _ROLLOUT, interval=0.1):
            raise TargetError(f"{component.name} still has a pod after {_ROLLOUT:g} s")

    def _change(self, spec: Object) -> None:
        path = DEPLOYMENTS.path_of(self.component.deployment)
        self.run.api.request("PATCH", path, {"spec": spec}, patch=STRATEGIC)
