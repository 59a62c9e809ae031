"""--target local"""

from contextlib import ExitStack, closing
from functools import partial

from vcspec.target_api import FIXTURES, TargetError, TargetInfo
from vcspec_e2e import labels, offers
from vcspec_e2e.clusters.flags import has_controller
from vcspec_e2e.clusters.local import components
from vcspec_e2e.clusters.local.components import Program
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.audit import AuditLog
from vcspec_e2e.live import Cluster, LiveTarget
from vcspec_e2e.run import LiveRun
from vcspec_e2e.settings import LocalSettings
from vcspec_e2e.subjects.admission.attempt import ttl_given_by_default
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.attempt import binds_are_refused
from vcspec_e2e.subjects.scheduler.subject import Schedulers

_POLICIES = FIXTURES / "policies"


def start(settings: LocalSettings, patience: float, stack: ExitStack) -> LiveTarget:
    theirs = manifests.read(settings.manifests)
    plane = ControlPlane(settings.binaries, settings.logs, patience, stack)
    run = LiveRun(
        plane.api,
        tolerance=settings.tolerance / 1000,
        patience=patience,
        audit=AuditLog(plane.audit_file),
        check_processes=plane.processes.check,
    )
    stack.enter_context(closing(run))
    _install(plane, run, theirs)
    admission = offers.Admission.of(plane.api)
    controller, scheduler = Program(settings.controller), Program(settings.scheduler)
    job_controller = has_controller(controller.words, "job-controller", default="gc-controller")
    jobs: JobKind = BatchJobs()
    if (settings.jobs or ("batch" if controller.upstream else "volcano")) == "volcano":
        jobs = VolcanoJobs(job_controller)
        if not admission.crd:
            raise TargetError(
                f"{controller.name} needs the CRD jobs.batch.volcano.sh: add it with "
                "--set manifests=PATH, or say --set jobs=batch"
            )

    # A job controller in the same process reads Jobs too, and the audit log cannot tell which did.
    logged = set() if job_controller else {"api-log"}
    offered: dict[str, frozenset[str]] = {
        "collector": offers.of_collector(jobs, admission) | logged | {"start", "stop", "workers"},
        "scheduler": offers.PODS_ONLY | offers.NODES | {"start", "api-log", "refuse:bind"},
    }
    if not scheduler.upstream:  # kube-scheduler has one scheduling loop
        offered["scheduler"] |= {"workers"}
    if admission.crd:
        offered["admission"] = admission.offers() | {"with:default_ttl", "without:policy"}
        if ttl_given_by_default(run, run.new_namespace()) is None:
            offered["admission"] |= {"without:default_ttl"}

    version = plane.api.get("/version")
    parts = [f"Kubernetes {version['gitVersion']}", controller.name, scheduler.name]
    parts += [f"Volcano's {layer}" for layer in admission.in_force()]
    cluster = Cluster(
        info=TargetInfo("local", ", ".join(parts), offered, offers.profile(jobs, version)),
        run=run,
        collector=Collector(run, jobs, components.collector(plane, controller)),
        schedulers=Schedulers(
            run, "vcspec-shared", partial(components.scheduler, plane, scheduler)
        ),
    )
    return LiveTarget(cluster, stack)


def _install(plane: ControlPlane, run: LiveRun, theirs: list[manifests.Manifest]) -> None:
    """Policies take effect in the order they came, so once our last has, the user's have too."""
    ours = manifests.read([_POLICIES / "default-ttl.yaml", _POLICIES / "refuse-bind.yaml"])
    manifests.apply(plane.api, [*theirs, *ours])
    plane.start_controllers()
    namespace = run.new_namespace({f"{labels.REFUSE_BIND}any": "true"})
    if not run.wait(lambda: binds_are_refused(run, namespace, "any"), run.patience):
        raise TargetError("admission policies do not take effect")
