"""--target local"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from vcspec.target_api import InputError, TargetError, TargetSpec
from vcspec_e2e.clusters.flags import has_controller
from vcspec_e2e.clusters.local import components
from vcspec_e2e.clusters.local.components import Program
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.clusters.settings import LocalSettings
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.policies import PolicyFaults, install_default_ttl
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.admission.layers import Layers
from vcspec_e2e.subjects.admission.subject import Admission
from vcspec_e2e.subjects.collector.jobs import BatchJobs, JobKind, VolcanoJobs
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_e2e.subjects.scheduler.subject import Schedulers

_SHARED = "vcspec-shared"


def start(
    spec: TargetSpec,
    settings: LocalSettings,
    stack: ExitStack,
    about: Sequence[str] = (),
    prepare: Callable[[ControlPlane, LiveRun], None] = lambda plane, run: None,
) -> LiveTarget:
    """`prepare` is called once the manifests are in."""
    controller, scheduler = Program(settings.controller), Program(settings.scheduler)
    if scheduler.has("kubeconfig") and not scheduler.has("name"):
        raise InputError("--set scheduler: it needs {name} too, the schedulerName of its pods")
    theirs = manifests.read(settings.manifests)
    plane = ControlPlane(settings.binaries, settings.logs, spec.timeout, stack)
    times = (settings.tolerance / 1000, settings.skew / 1000, spec.timeout)
    run = LiveRun(plane.api, *times, same_clock=True, check_processes=plane.processes.check)
    stack.callback(run.clock.close)
    manifests.apply(plane.api, theirs)
    default_ttl = install_default_ttl(run)
    plane.start_controllers()
    prepare(plane, run)
    PolicyFaults(run)  # for its proof that the policies before it are in force
    layers = Layers(plane.api)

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
        controls = controls.without(reason, "api-log", "refuse:get", "stall:get", "freeze_cache")
    collector = Collector(run, controls, jobs, runs_jobs=False)
    scheduling = components.scheduler(plane, scheduler, settings.races == "open", _SHARED)
    schedulers = Schedulers(run, scheduling, _SHARED, others_listen=False)
    admission = Admission(run, layers, default_ttl) if layers.crd else None
    parts = [*(about or [controller.name, scheduler.name])]
    parts += [f"Volcano's {layer}" for layer in layers.installed()]
    return LiveTarget(spec.name, parts, (collector, schedulers, admission), stack)
