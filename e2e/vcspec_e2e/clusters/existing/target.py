"""--target cluster:CONTEXT"""

from collections.abc import Callable
from contextlib import ExitStack

from vcspec.target_api import TargetError, TargetSpec, text
from vcspec_e2e.clusters.existing import rights
from vcspec_e2e.clusters.existing.installed import Installed, Volcano
from vcspec_e2e.clusters.flags import flag_value, has_controller
from vcspec_e2e.clusters.settings import ClusterSettings
from vcspec_e2e.clusters.sweep import sweep
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube import labels, resources
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.policies import install_default_ttl
from vcspec_e2e.kube.resources import condition
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.admission.layers import Layers
from vcspec_e2e.subjects.admission.subject import Admission
from vcspec_e2e.subjects.base import Controls
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.subject import Schedulers

# In a cluster that is ours: the controls over the collector, and those over the scheduler.
TakeControl = Callable[[LiveRun, Volcano], tuple[Controls, Controls]]


def attach(
    spec: TargetSpec, settings: ClusterSettings, stack: ExitStack, own: TakeControl | None = None
) -> LiveTarget:
    api = stack.enter_context(connect(spec.name.partition(":")[2], settings.kubeconfig))
    crd = api.serves(resources.VOLCANO_JOBS)
    rights.require(api, rights.to_look_round(crd))
    layers, volcano = Layers(api), Volcano(api)
    controller = volcano.controller
    # The CRD means Volcano, even if we do not know its controller when we see it.
    batch = (settings.jobs or ("volcano" if controller or crd else "batch")) == "batch"
    if not batch and not crd:
        raise TargetError("the cluster lacks the CRD jobs.batch.volcano.sh")
    runs_jobs = batch or not controller or has_controller(controller.arguments, "job-controller")
    jobs = BatchJobs() if batch else VolcanoJobs(job_controller=runs_jobs and not own)
    scheduler = settings.scheduler_name or volcano.scheduler_name
    if not scheduler and batch and not controller:
        scheduler = "default-scheduler"  # to pass on it would say nothing about a Volcano
    needed = {"pods": bool(scheduler), "nodes": settings.made_up_nodes, "crd": crd}
    needed["webhook"] = layers.reaches_us("webhook")
    rights.require(api, rights.to_run(jobs.resource, **needed))
    for component in volcano.watched:
        if not component.note_restarts(api):
            raise TargetError(f"the Deployment {component.name} has no ready pod")

    run = LiveRun(api, settings.tolerance / 1000, settings.skew / 1000, spec.timeout)
    run.check_components = volcano.check
    # Last of all, since the clean-up must harm nothing either.
    stack.callback(lambda: None if run.broke else volcano.check())
    if not own:  # a cluster of our own goes whole
        stack.callback(sweep, api, run.id)
    stack.callback(run.clock.close)
    default_ttl = bool(own and install_default_ttl(run))
    collecting, scheduling = own(run, volcano) if own else (Controls(), Controls())
    admission = Admission(run, layers, default_ttl) if crd else None
    if not batch and layers.reaches_us("webhook", opting_out=True):
        collecting = collecting.without("Volcano's webhook refuses any change of a TTL", "set_ttl")
        if admission and admission.own_default_ttl is not None:
            reason = "the cluster gives every Job a TTL, and its webhook lets none be removed"
            collecting = collecting.without(reason, "no-ttl")
    collector = Collector(run, collecting, jobs, runs_jobs and _has_kubelet(api))
    if no_nodes := _why_no_nodes(settings, volcano, scheduler):
        scheduling = scheduling.without(no_nodes, "add_node", "remove_node")
    schedulers = Schedulers(run, scheduling, scheduler, others_listen=True) if scheduler else None

    notes = {
        "collector": _about_collector(jobs, controller),
        "scheduler": scheduler or "no agent scheduler; name another with --set scheduler-name=NAME",
        "admission": _about_admission(layers, admission),
        "nodes": no_nodes or "made up for each case",
        "kubelet": "a real Job is run" if "run_job" in collector.offers else "no Job can run",
        "clock": f"{run.clock.offset.low:+.2f} to {run.clock.offset.high:+.2f} s from ours; "
        f"the collector's may be {run.skew:g} s ahead of it",
    }
    for topic, note in notes.items():
        text.say(f"{topic:10} {note}")
    about = [f"Volcano {controller.version}"] if controller else []
    about += [f"{jobs.resource.api_version} Jobs", *filter(None, [scheduler])]
    name = "kind" if own else spec.name
    return LiveTarget(name, about, (collector, schedulers, admission), stack)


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
