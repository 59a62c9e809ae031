"""--target local-volcano: the local control plane, with Volcano's own programs."""

from base64 import b64encode
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from vcspec.target_api import TargetError, TargetSpec, gobuild
from vcspec_e2e.clusters.local import target
from vcspec_e2e.clusters.local.components import Program
from vcspec_e2e.clusters.local.credentials import HOST
from vcspec_e2e.clusters.local.plane import UNTHROTTLED, ControlPlane, free_ports
from vcspec_e2e.clusters.settings import LocalSettings, LocalVolcanoSettings
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.resources import MUTATING_WEBHOOKS, VOLCANO_JOBS, VOLCANO_QUEUES, WEBHOOKS
from vcspec_e2e.kube.run import LiveRun

DRIVER, MODULE = "volcano", "volcano.sh/volcano"
_CRDS = "config/crd/volcano/bases"
_POLICY = "installer/helm/chart/volcano/policy/jobs-validating.yaml"
_HOOKS = {"mutate": (MUTATING_WEBHOOKS, ["CREATE"]), "validate": (WEBHOOKS, ["CREATE", "UPDATE"])}


@cache
def module_folder() -> Path:
    return gobuild.dependency_folder(DRIVER, MODULE)


def released(program: str) -> list[str]:
    return [str(gobuild.tools(DRIVER) / program)]


def start(spec: TargetSpec, settings: LocalVolcanoSettings, stack: ExitStack) -> LiveTarget:
    """Go is needed only for what the settings do not bring."""
    given = {
        "controller-manager": settings.controller,
        "webhook-manager": settings.webhook,
        "agent-scheduler": settings.scheduler,
    }
    theirs = [f"{name} {Program(words).name}" for name, words in given.items() if words]
    ours = [] if all(given.values()) else [f"Volcano {module_folder().name.partition('@')[2]}"]
    controller, webhook, scheduler = (words or released(name) for name, words in given.items())
    policy = settings.policy or (None if settings.crds else module_folder() / _POLICY)
    files = [settings.crds or module_folder() / _CRDS, *filter(None, [policy]), *settings.manifests]
    chosen = {"controller": controller, "scheduler": scheduler, "manifests": files}
    local = LocalSettings().model_copy(update=dict(settings) | chosen | {"jobs": "volcano"})
    return target.start(spec, local, stack, ours + theirs, partial(start_webhook, Program(webhook)))


def create_queues(plane: ControlPlane) -> None:
    """In a whole Volcano, the batch scheduler makes them and the queue controller opens them."""
    if not plane.api.serves(VOLCANO_QUEUES):
        raise TargetError("Volcano's webhook needs the CRD queues.scheduling.volcano.sh; see crds")
    for name, spec in {"root": {}, "default": {"parent": "root"}}.items():
        queue = VOLCANO_QUEUES.manifest(name, spec={"weight": 1, **spec})
        manifests.apply(plane.api, [manifests.Manifest(f"the queue {name}", queue)])
        plane.api.patch(VOLCANO_QUEUES.path(None, name, "status"), {"status": {"state": "Open"}})


def start_webhook(program: Program, plane: ControlPlane, run: LiveRun) -> None:
    create_queues(plane)
    (port,), credentials = free_ports(1), plane.credentials
    authority = b64encode(credentials.certificate.read_bytes()).decode()
    manifests.apply(plane.api, [_configuration(hook, port, authority) for hook in _HOOKS])
    kubeconfig = credentials.kubeconfig("webhook")
    flags = [
        f"--kubeconfig={kubeconfig}",
        f"--listen-address={HOST}",
        f"--port={port}",
        f"--webhook-url=https://{HOST}:{port}",
        f"--enabled-admission={','.join(f'/jobs/{hook}' for hook in _HOOKS)}",
        f"--tls-cert-file={credentials.certificate}",
        f"--tls-private-key-file={credentials.key}",
        f"--ca-cert-file={credentials.certificate}",
        *UNTHROTTLED,
    ]
    plane.processes.start("webhook", program.command(plane, flags), kubeconfig)
    plane.await_port("the webhook", port, run.timeout)


def _configuration(hook: str, port: int, authority: str) -> manifests.Manifest:
    """Under the name by which the webhook manager looks for it."""
    kind, operations = _HOOKS[hook]
    rule = {"apiGroups": [VOLCANO_JOBS.group], "apiVersions": ["*"], "resources": ["jobs"]}
    webhook = {
        "name": f"{hook}job.volcano.sh",
        "clientConfig": {"url": f"https://{HOST}:{port}/jobs/{hook}", "caBundle": authority},
        "rules": [rule | {"operations": operations}],
        "admissionReviewVersions": ["v1"],
        "sideEffects": "NoneOnDryRun",
    }
    configuration = kind.manifest(f"volcano-admission-service-jobs-{hook}", webhooks=[webhook])
    return manifests.Manifest(f"the webhook /jobs/{hook}", configuration)
