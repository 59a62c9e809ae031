"""--target local"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from vcspec.target_api import InputError, TargetError
from vcspec_e2e.clusters.flags import has_controller
from vcspec_e2e.clusters.local import components
from vcspec_e2e.clusters.local.components import Program
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.clusters.policies import PolicyFaults, install_default_ttl
from vcspec_e2e.clusters.profile import profile_for
from vcspec_e2e.kube import manifests
from vcspec_e2e.live import Cluster, LiveTarget
from vcspec_e2e.run import LiveRun
from vcspec_e2e.settings import LocalSettings
from vcspec_e2e.subjects.admission.layers import Layers
from vcspec_e2e.subjects.admission.subject import Admission
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.subject import Schedulers, Setup

_SHARED = "vcspec-shared"


def start(
    settings: LocalSettings,
    patience: float,
    stack: ExitStack,
    *,
    name: str = "local",
    about: Sequence[str] = (),
    prepare: Callable[[ControlPlane, LiveRun], None] = lambda plane, run: None,
) -> LiveTarget:
    """`prepare` is called once the manifests are in."""
    controller, scheduler = Program(settings.controller), Program(settings.scheduler)
    if scheduler.has("kubeconfig") and not scheduler.has("name"):
        raise InputError("--set scheduler: it needs {name} too, the schedulerName of its pods")
    theirs = manifests.read(settings.manifests)
    plane = ControlPlane(settings.binaries, settings.logs, patience, stack)
    run = LiveRun(
        plane.api,
        tolerance=settings.tolerance / 1000,
        skew=settings.skew / 1000,
        patience=patience,
        same_clock=True,
        check_processes=plane.processes.check,
    )
    stack.enter_context(closing(run))
    manifests.apply(plane.api, theirs)
    default_ttl = install_default_ttl(run)
    plane.start_controllers()
    prepare(plane, run)
    PolicyFaults(run)  # for its proof that the policies before it are in force
    layers, version = Layers.of(plane.api), plane.api.get("/version")

    job_controller = has_controller(controller.words, "job-controller", default="gc-controller")
    jobs: JobKind = BatchJobs()
    if (settings.jobs or ("batch" if controller.upstream else "volcano")) == "volcano":
        jobs = VolcanoJobs(job_controller)
        if not layers.crd:
            raise TargetError(
                f"{controller.name} needs the CRD jobs.batch.volcano.sh: add it with "
                "--set manifests=PATH, or say --set jobs=batch"
            )
    controls = components.collector(plane, controller)
    if job_controller:
        reason = "the job controller reads Jobs too, and its calls look like the collector's"
        mixed = ("api-log", "refuse:get", "stall:get", "freeze_cache")
        controls = replace(controls, missing=dict.fromkeys(mixed, reason))
    profile = profile_for(jobs, version)
    another = partial(components.scheduler, plane, scheduler)
    setup = Setup(
        name=_SHARED,
        controls=another(_SHARED),
        another=another,
        sets_workers=components.scheduler_sets_workers(scheduler),
    )
    subjects: dict[str, LiveSubject] = {
        "collector": Collector(run, jobs, profile.traits, controls),
        "scheduler": Schedulers(run, setup),
    }
    if layers.crd:
        subjects["admission"] = Admission(run, layers, default_ttl)

    parts = [f"Kubernetes {version['gitVersion']}", *(about or [controller.name, scheduler.name])]
    parts += [f"Volcano's {layer}" for layer in layers.installed()]
    cluster = Cluster(
        name=name, version=", ".join(parts), profile=profile.name, run=run, subjects=subjects
    )
    return LiveTarget(cluster, stack)
