"""--target local"""

from contextlib import ExitStack, closing
from functools import partial

from vcspec.cases.values import Subject
from vcspec.errors import TargetError
from vcspec.resources import FIXTURES
from vcspec.targets.base import TargetInfo
from vcspec_e2e import labels, offers
from vcspec_e2e.flags import has_controller
from vcspec_e2e.kube.audit import AuditLog
from vcspec_e2e.live import Cluster, LiveTarget
from vcspec_e2e.local import components, manifests
from vcspec_e2e.local.components import Program
from vcspec_e2e.local.plane import ControlPlane
from vcspec_e2e.play.admission_attempt import ttl_given_by_default
from vcspec_e2e.play.collector import Collector
from vcspec_e2e.play.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.play.scheduler import Schedulers
from vcspec_e2e.play.scheduler_attempt import binds_are_refused
from vcspec_e2e.play.stage import Stage
from vcspec_e2e.settings import LocalSettings

_POLICIES = FIXTURES / "policies"


def start(settings: LocalSettings, patience: float, stack: ExitStack) -> LiveTarget:
    theirs = manifests.read(settings.manifests)
    plane = ControlPlane(settings.binaries, settings.logs, patience, stack)
    stage = Stage(
        plane.api,
        tolerance=settings.tolerance / 1000,
        patience=patience,
        audit=AuditLog(plane.audit_file),
        check_processes=plane.processes.check,
    )
    stack.enter_context(closing(stage))
    _install(plane, stage, theirs)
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
    offered: dict[Subject, frozenset[str]] = {
        "collector": offers.of_collector(jobs, admission) | logged | {"start", "stop", "workers"},
        "scheduler": offers.PODS_ONLY | offers.NODES | {"start", "api-log", "refuse:bind"},
    }
    if not scheduler.upstream:  # kube-scheduler has one scheduling loop
        offered["scheduler"] |= {"workers"}
    if admission.crd:
        offered["admission"] = admission.offers() | {"with:default_ttl", "without:policy"}
        if ttl_given_by_default(stage, stage.new_namespace()) is None:
            offered["admission"] |= {"without:default_ttl"}

    version = plane.api.get("/version")
    parts = [f"Kubernetes {version['gitVersion']}", controller.name, scheduler.name]
    parts += [f"Volcano's {layer}" for layer in admission.in_force()]
    cluster = Cluster(
        info=TargetInfo("local", ", ".join(parts), offered, offers.profile(jobs, version)),
        stage=stage,
        collector=Collector(stage, jobs, components.collector(plane, controller)),
        schedulers=Schedulers(
            stage, "vcspec-shared", partial(components.scheduler, plane, scheduler)
        ),
    )
    return LiveTarget(cluster, stack)


def _install(plane: ControlPlane, stage: Stage, theirs: list[manifests.Manifest]) -> None:
    """Policies take effect in the order they came, so once our last has, the user's have too."""
    ours = manifests.read([_POLICIES / "default-ttl.yaml", _POLICIES / "refuse-bind.yaml"])
    manifests.apply(plane.api, [*theirs, *ours])
    plane.start_controllers()
    namespace = stage.new_namespace({f"{labels.REFUSE_BIND}any": "true"})
    if not stage.wait(lambda: binds_are_refused(stage, namespace, "any"), stage.patience):
        raise TargetError("admission policies do not take effect")
