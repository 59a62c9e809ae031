"""--target cluster:CONTEXT"""

import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace

from vcspec.target_api import TargetError, one_line
from vcspec_e2e import labels
from vcspec_e2e.clusters.existing import installed, rights
from vcspec_e2e.clusters.existing.installed import Installed
from vcspec_e2e.clusters.flags import flag_value, has_controller
from vcspec_e2e.clusters.profile import profile_for
from vcspec_e2e.clusters.sweep import sweep
from vcspec_e2e.kube import resources
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import condition
from vcspec_e2e.live import Cluster, LiveTarget, Verdicts
from vcspec_e2e.run import LiveRun
from vcspec_e2e.settings import ClusterSettings
from vcspec_e2e.subjects.admission.layers import Layers
from vcspec_e2e.subjects.admission.subject import Admission
from vcspec_e2e.subjects.base import Controls, LiveSubject, Switch
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.subject import Schedulers, Setup

ROOM = "vcspec.test/cpu"  # stands for a case's cpu, since no DaemonSet asks for it


@dataclass(frozen=True)
class Volcano:
    """What a cluster runs of it."""

    controller: Installed | None
    agent: Installed | None
    watched: list[Installed]

    @classmethod
    def of(cls, api: Api) -> "Volcano":
        deployments = api.items(resources.DEPLOYMENTS)
        signs = (installed.CONTROLLER, installed.AGENT_SCHEDULER, installed.WEBHOOK)
        found = [Installed.among(deployments, sign) for sign in signs]
        return cls(found[0], found[1], list(filter(None, found)))

    @property
    def scheduler_name(self) -> str | None:
        if self.agent is None:
            return None
        return flag_value(self.agent.arguments, "--scheduler-name") or "agent-scheduler"


@dataclass(frozen=True)
class Owned:
    """What we may do to a cluster because it is ours. To anyone else's, none of it."""

    collector: Controls = field(default_factory=Controls)
    with_job_controller: Switch | None = None
    scheduler: Controls = field(default_factory=Controls)
    another_scheduler: Callable[[str], Controls] | None = None
    default_ttl: bool = False


def attach(
    name: str,
    context: str,
    settings: ClusterSettings,
    patience: float,
    stack: ExitStack,
    verdicts: Verdicts | None = None,
    take_control: Callable[[LiveRun, Volcano], Owned] | None = None,
) -> LiveTarget:
    api = stack.enter_context(connect(context, settings.kubeconfig))
    version, crd = api.get("/version"), api.serves(resources.VOLCANO_JOBS)
    rights.require(api, rights.TO_LOOK_ROUND + rights.TO_SEE_ADMISSION * crd)
    layers, volcano = Layers.of(api), Volcano.of(api)
    jobs = _job_kind(settings, volcano.controller, crd, switched=bool(take_control))
    scheduler = settings.scheduler_name or volcano.scheduler_name
    if not scheduler and isinstance(jobs, BatchJobs) and not volcano.controller:
        scheduler = "default-scheduler"  # to pass on it would say nothing about a Volcano
    needed = {"pods": bool(scheduler), "nodes": settings.made_up_nodes, "crd": crd}
    rights.require(
        api, rights.to_run(jobs.resource, webhook=layers.reaches_us("webhook"), **needed)
    )
    for component in volcano.watched:
        if not component.note_lives(api):
            raise TargetError(f"the Deployment {component.name} has no ready pod")

    def check_components() -> None:
        for component in list(volcano.watched):
            component.check(api)

    run = LiveRun(
        api, tolerance=settings.tolerance / 1000, skew=settings.skew / 1000, patience=patience
    )
    verdicts = verdicts or Verdicts()
    # Last of all, since the clean-up must harm nothing either.
    stack.callback(lambda: None if verdicts.broke else check_components())
    if not take_control:  # a cluster of our own goes whole
        stack.callback(sweep, api, run.id)
    stack.enter_context(closing(run))
    owned = take_control(run, volcano) if take_control else Owned()
    admission = Admission(run, layers, owned.default_ttl) if crd else None
    profile = profile_for(jobs, version)
    collector = Collector(
        run,
        jobs,
        profile.traits,
        _without(owned.collector, _collector_limits(jobs, layers, admission)),
        runs_jobs=_has_kubelet(api) and _has_job_controller(jobs, volcano.controller),
        with_job_controller=owned.with_job_controller,
    )
    subjects: dict[str, LiveSubject] = {"collector": collector}
    no_nodes = _why_no_nodes(settings, volcano, scheduler)
    if scheduler:
        limits = dict.fromkeys(("add_node", "remove_node"), no_nodes) if no_nodes else {}
        setup = Setup(
            name=scheduler,
            controls=_without(owned.scheduler, limits),
            another=owned.another_scheduler,
            sets_workers=True,
            room=ROOM,
            others_listen=True,
        )
        subjects["scheduler"] = Schedulers(run, setup)
    if admission:
        subjects["admission"] = admission

    notes = {
        "collector": _about_collector(jobs, volcano.controller),
        "scheduler": scheduler or "no agent scheduler; name another with --set scheduler-name=NAME",
        "admission": _about_admission(layers, admission),
        "nodes": no_nodes or "made up for each case",
        "kubelet": "a real Job is run" if "run_job" in collector.offers else "no Job can run",
        "clock": f"{run.pulse.offset.low:+.2f} to {run.pulse.offset.high:+.2f} s from ours; "
        f"the collector's may be {run.skew:g} s ahead of it",
    }
    for topic, note in notes.items():
        print(f"{topic:10} {one_line(note)}", file=sys.stderr)
    parts = [f"Kubernetes {version['gitVersion']}"]
    parts += [f"Volcano {volcano.controller.version}"] if volcano.controller else []
    parts += [f"{jobs.resource.api_version} Jobs", *filter(None, [scheduler])]
    cluster = Cluster(
        name=name,
        version=", ".join(parts),
        profile=profile.name,
        run=run,
        subjects=subjects,
        check_components=check_components,
        verdicts=verdicts,
    )
    return LiveTarget(cluster, stack)


def _without(controls: Controls, reasons: dict[str, str]) -> Controls:
    return replace(controls, missing={**controls.missing, **reasons})


def _job_kind(
    settings: ClusterSettings, controller: Installed | None, crd: bool, switched: bool
) -> JobKind:
    """The CRD means Volcano, even if we do not know its controller when we see it."""
    if (settings.jobs or ("volcano" if controller or crd else "batch")) == "batch":
        return BatchJobs()
    if not crd:
        raise TargetError("the cluster lacks the CRD jobs.batch.volcano.sh")
    return VolcanoJobs(not switched and _has_job_controller(VolcanoJobs(True), controller))


def _has_job_controller(jobs: JobKind, controller: Installed | None) -> bool:
    if isinstance(jobs, BatchJobs) or controller is None:
        return True
    return has_controller(controller.arguments, "job-controller")


def _collector_limits(jobs: JobKind, layers: Layers, admission: Admission | None) -> dict[str, str]:
    if isinstance(jobs, BatchJobs) or not layers.reaches_us("webhook", opting_out=True):
        return {}
    limits = {"set_ttl": "Volcano's webhook refuses any change of a TTL"}
    if admission and admission.own_default_ttl is not None:
        limits["no-ttl"] = "the cluster gives every Job a TTL, and its webhook lets none be removed"
    return limits


def _why_no_nodes(settings: ClusterSettings, volcano: Volcano, scheduler: str | None) -> str | None:
    agent = volcano.agent if scheduler == volcano.scheduler_name else None
    if agent and flag_value(agent.arguments, "--scheduler-sharding-mode") == "hard":
        return "with hard node sharding, the scheduler uses no node that we make up"
    if agent and flag_value(agent.arguments, "--node-selector"):
        return "with --node-selector, the scheduler uses no node that we make up"
    return None if settings.made_up_nodes else "cases that add nodes need --set made-up-nodes=true"


def _about_collector(jobs: JobKind, controller: Installed | None) -> str:
    if isinstance(jobs, BatchJobs):
        return "Kubernetes' own, on batch/v1 Jobs"
    if controller is None:
        return "whatever collects Volcano Jobs; for Kubernetes' own, say --set jobs=batch"
    if not has_controller(controller.arguments, "gc-controller"):
        return f"Volcano {controller.version}, switched off by --controllers: its cases will fail"
    return f"Volcano {controller.version}"


def _about_admission(layers: Layers, admission: Admission | None) -> str:
    if admission is None:
        return "no Volcano Job CRD, so no case applies"
    notes = [
        layer if layer == "crd" or layers.reaches_us(layer) else f"{layer} (skips our namespaces)"
        for layer in layers.installed()
    ]
    if admission.own_default_ttl is not None:
        notes.append(f"a default TTL of {admission.own_default_ttl} s")
    return ", ".join(notes)


def _has_kubelet(api: Api) -> bool:
    return any(
        condition(node, "Ready").get("status") == "True"
        and node["status"].get("nodeInfo", {}).get("kubeletVersion")
        and not any(t["effect"] != "PreferNoSchedule" for t in node["spec"].get("taints", []))
        for node in api.items(resources.NODES, f"!{labels.RUN}")
    )
