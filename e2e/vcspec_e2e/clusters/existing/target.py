"""--target cluster:CONTEXT"""

import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass

from vcspec.target_api import DEFAULT_TTL, TargetError, TargetInfo, one_line
from vcspec_e2e import labels, offers
from vcspec_e2e.clusters.flags import flag_value, has_controller
from vcspec_e2e.clusters.sweep import sweep
from vcspec_e2e.kube import resources
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import Object, Resource, condition
from vcspec_e2e.live import Cluster, LiveTarget, Verdicts
from vcspec_e2e.run import LiveRun
from vcspec_e2e.settings import ClusterSettings
from vcspec_e2e.subjects.admission.attempt import ttl_given_by_default
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.subject import Schedulers


@dataclass(frozen=True)
class Installed:
    """One of Volcano's components, known by the name of its image."""

    deployment: Object
    version: str
    arguments: list[str]

    @classmethod
    def among(cls, deployments: list[Object], image: str) -> "Installed | None":
        for deployment in deployments:
            for container in deployment["spec"]["template"]["spec"]["containers"]:
                name, _, tag = container["image"].rpartition("/")[2].partition(":")
                if name.partition("@")[0] == image:
                    arguments = container.get("command", []) + container.get("args", [])
                    return cls(deployment, tag or "latest", arguments)
        return None

    def lives(self, api: Api) -> dict[str, int]:
        """How often each of its ready pods has restarted."""
        metadata, selector = self.deployment["metadata"], self.deployment["spec"]["selector"]
        wanted = ",".join(
            f"{key}={value}" for key, value in selector.get("matchLabels", {}).items()
        )
        pods = api.get(resources.PODS.path(metadata["namespace"]), labelSelector=wanted)["items"]
        lives = {
            pod["metadata"]["uid"]: sum(
                status["restartCount"] for status in pod["status"].get("containerStatuses", [])
            )
            for pod in pods
            if condition(pod, "Ready").get("status") == "True"
        }
        if not lives:
            raise TargetError(f"the Deployment {metadata['name']} has no ready pod")
        return lives


def attach(
    name: str,
    context: str,
    settings: ClusterSettings,
    patience: float,
    stack: ExitStack,
    verdicts: Verdicts | None = None,
) -> LiveTarget:
    api = stack.enter_context(connect(context, settings.kubeconfig))
    version = api.get("/version")
    admission = offers.Admission.of(api)
    deployments = api.items(resources.DEPLOYMENTS)
    controller = Installed.among(deployments, "vc-controller-manager")
    agent = Installed.among(deployments, "vc-agent-scheduler")
    jobs = _job_kind(settings, controller, admission)
    scheduler = _scheduler_name(settings, controller, agent)
    _require_rights(api, jobs, admission, bool(scheduler), settings.made_up_nodes)
    watched = [(found, found.lives(api)) for found in (controller, agent) if found]

    def check_components() -> None:
        for found, lives in watched:
            if found.lives(api) != lives:
                raise TargetError(
                    f"{found.deployment['metadata']['name']} restarted during the run"
                )

    run = LiveRun(api, tolerance=settings.tolerance / 1000, patience=patience)
    stack.callback(sweep, api, run.id)
    stack.enter_context(closing(run))

    offered: dict[str, frozenset[str]] = {"collector": offers.of_collector(jobs, admission)}
    kubelet = _has_kubelet(api)
    if kubelet and (isinstance(jobs, BatchJobs) or "unfinished-phases" not in jobs.offers):
        offered["collector"] |= {"run_job"}
    if scheduler:
        offered["scheduler"] = offers.PODS_ONLY | (
            offers.NODES if settings.made_up_nodes else set()
        )
    if admission.crd:
        offered["admission"] = admission.offers()
        if ttl_given_by_default(run, run.new_namespace()) is None:
            offered["admission"] |= {"without:default_ttl"}
        asking = run.new_namespace({labels.DEFAULT_TTL: "true"})
        if ttl_given_by_default(run, asking) == DEFAULT_TTL:
            offered["admission"] |= {"with:default_ttl"}

    notes = {
        "collector": _about_collector(jobs, controller),
        "scheduler": scheduler or "no agent scheduler; name another with --set scheduler-name=NAME",
        "admission": ", ".join(admission.in_force()) or "no Volcano Job CRD, so no case applies",
        "nodes": "made up for each case"
        if settings.made_up_nodes
        else "cases that add nodes need --set made-up-nodes=true",
        "kubelet": "a real Job is run" if "run_job" in offered["collector"] else "no Job can run",
        "clock": f"{run.pulse.offset.low:+.2f} to {run.pulse.offset.high:+.2f} s from ours",
    }
    for topic, note in notes.items():
        print(f"{topic:10} {one_line(note)}", file=sys.stderr)
    parts = [f"Kubernetes {version['gitVersion']}"]
    parts += [f"Volcano {controller.version}"] if controller else []
    parts += [f"{jobs.resource.api_version} Jobs", *filter(None, [scheduler])]
    cluster = Cluster(
        info=TargetInfo(name, ", ".join(parts), offered, offers.profile(jobs, version)),
        run=run,
        collector=Collector(run, jobs),
        schedulers=Schedulers(run, scheduler or ""),
        check_components=check_components,
        verdicts=verdicts or Verdicts(),
    )
    return LiveTarget(cluster, stack)


def _job_kind(
    settings: ClusterSettings, controller: Installed | None, admission: offers.Admission
) -> JobKind:
    if (settings.jobs or ("volcano" if controller else "batch")) == "batch":
        return BatchJobs()
    if not admission.crd:
        raise TargetError("the cluster lacks the CRD jobs.batch.volcano.sh")
    return VolcanoJobs(controller is None or has_controller(controller.arguments, "job-controller"))


def _scheduler_name(
    settings: ClusterSettings, controller: Installed | None, agent: Installed | None
) -> str | None:
    """Passing on kube-scheduler would say nothing about a Volcano that has no agent scheduler."""
    if settings.scheduler_name:
        return settings.scheduler_name
    if agent:
        return flag_value(agent.arguments, "--scheduler-name") or "agent-scheduler"
    return None if controller else "default-scheduler"


def _about_collector(jobs: JobKind, controller: Installed | None) -> str:
    if isinstance(jobs, BatchJobs):
        return "Kubernetes' own, on batch/v1 Jobs"
    if controller and not has_controller(controller.arguments, "gc-controller"):
        return f"Volcano {controller.version}, switched off by --controllers: its cases will fail"
    return f"Volcano {controller.version}" if controller else "whatever collects Volcano Jobs"


def _has_kubelet(api: Api) -> bool:
    return any(
        condition(node, "Ready").get("status") == "True"
        and node["status"].get("nodeInfo", {}).get("kubeletVersion")
        and not any(t["effect"] != "PreferNoSchedule" for t in node["spec"].get("taints", []))
        for node in api.items(resources.NODES, f"!{labels.RUN}")
    )


def _require_rights(
    api: Api, jobs: JobKind, admission: offers.Admission, pods: bool, nodes: bool
) -> None:
    """Before creating anything, since a run that may create but not delete would leave it there."""
    used: list[Resource] = [resources.NAMESPACES, resources.CONFIG_MAPS, jobs.resource]
    used += [resources.PODS, resources.PRIORITY_CLASSES] * pods + [resources.NODES] * nodes
    used += [resources.VOLCANO_JOBS] * admission.crd + [
        resources.VOLCANO_QUEUES
    ] * admission.webhook
    missing = []
    for resource in dict.fromkeys(used):
        for verb in ("create", "list", "delete"):
            asked = {"group": resource.group, "resource": resource.plural, "verb": verb}
            review = {"spec": {"resourceAttributes": asked}}
            answer = api.request("POST", resources.ACCESS_REVIEWS.path(), review).body
            if not answer["status"]["allowed"]:
                missing.append(f"{verb} {resource.plural}")
    if missing:
        raise TargetError(f"missing rights, cluster-wide: {', '.join(missing)}")
