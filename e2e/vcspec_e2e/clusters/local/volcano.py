"""--target local-volcano: the local control plane, with Volcano's own programs."""

from base64 import b64encode
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from vcspec.target_api import TargetError, gobuild
from vcspec_e2e.clusters.local import target
from vcspec_e2e.clusters.local.components import Program
from vcspec_e2e.clusters.local.credentials import HOST
from vcspec_e2e.clusters.local.plane import UNTHROTTLED, ControlPlane, free_ports
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.resources import VOLCANO_JOBS, VOLCANO_QUEUES
from vcspec_e2e.live import LiveTarget
from vcspec_e2e.run import LiveRun
from vcspec_e2e.settings import LocalSettings, LocalVolcanoSettings

DRIVER, MODULE = "volcano", "volcano.sh/volcano"
_CRDS = "config/crd/volcano/bases"
_POLICY = "installer/helm/chart/volcano/policy/jobs-validating.yaml"
_HOOKS = {"mutate": ("Mutating", ["CREATE"]), "validate": ("Validating", ["CREATE", "UPDATE"])}


@cache
def module_folder() -> Path:
    return gobuild.dependency_folder(DRIVER, MODULE)


def released(program: str) -> list[str]:
    return [str(gobuild.tools(DRIVER) / program)]


def start(settings: LocalVolcanoSettings, patience: float, stack: ExitStack) -> LiveTarget:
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
    prepare = partial(start_webhook, Program(webhook))
    return target.start(
        local, patience, stack, name="local-volcano", about=ours + theirs, prepare=prepare
    )


def create_queues(plane: ControlPlane) -> None:
    """In a whole Volcano, the batch scheduler makes them and the queue controller opens them."""
    if not plane.api.serves(VOLCANO_QUEUES):
        raise TargetError("Volcano's webhook needs the CRD queues.scheduling.volcano.sh; see crds")
    for name, spec in {"root": {}, "default": {"parent": "root"}}.items():
        queue = {"apiVersion": VOLCANO_QUEUES.api_version, "kind": VOLCANO_QUEUES.kind}
        queue_manifest = queue | {"metadata": {"name": name}, "spec": {"weight": 1, **spec}}
        manifests.apply(plane.api, [manifests.Manifest(f"the queue {name}", queue_manifest)])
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
    plane.await_port("the webhook", port, run.patience)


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
    configuration = {
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": f"{kind}WebhookConfiguration",
        "metadata": {"name": f"volcano-admission-service-jobs-{hook}"},
        "webhooks": [webhook],
    }
    return manifests.Manifest(f"the webhook /jobs/{hook}", configuration)
