"""--target kind: makes a cluster with Volcano, and treats it as a cluster that we own."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pytest_kubernetes.options import ClusterOptions
from pytest_kubernetes.providers.kind import KindManagerBase

from vcspec.target_api import FIXTURES, InputError, TargetError, TargetSpec, text, yamlfile
from vcspec_e2e.clusters.kind.controls import FOLLOW, own
from vcspec_e2e.clusters.programs import KIND
from vcspec_e2e.clusters.settings import KindSettings
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube.resources import Object

_CHARTS = "https://volcano-sh.github.io/helm-charts"
_ENGINES = ["docker", "nerdctl", "podman"]
_MINUTES = 10
_REMINDER = 20.0  # seconds
AUDIT_LOG = "/var/log/kubernetes/audit.log"  # as fixtures/kind/cluster.yaml has it


def chart_arguments(settings: KindSettings) -> list[str]:
    """What `helm install` and `helm template` take alike."""
    chart = ["volcano", "--repo", _CHARTS, "--version", settings.volcano.removeprefix("v")]
    if settings.chart:
        chart = [str(settings.chart.resolve())]
    files = filter(None, [FIXTURES / "kind" / "values.yaml", settings.values])
    return ["volcano", *chart, "--namespace=volcano-system", *(f"--values={f}" for f in files)]


def cluster_config(settings: KindSettings, name: str, audit_policy: Path) -> Object:
    (template,) = yamlfile.read(FIXTURES / "kind" / "cluster.yaml")
    config: Object = yamlfile.typed(template) | {"name": name}
    (node,) = config["nodes"]
    node["image"] = settings.node_image or node["image"]
    node["extraMounts"][0]["hostPath"] = str(audit_policy)
    return config


def create(spec: TargetSpec, settings: KindSettings, stack: ExitStack) -> LiveTarget:
    if settings.chart and not settings.chart.exists():
        raise InputError(f"--set chart={settings.chart}: no such folder or archive")
    engine = _require_engine()
    for program in KIND.names:
        KIND.find(program)
    # pytest-kubernetes deletes the kubeconfig that it is given, so it gets one of its own.
    folder = Path(tempfile.mkdtemp(prefix="vcspec-"))
    kubeconfig, config = folder / "kubeconfig", folder / "cluster.json"
    name = f"vcspec-{secrets.token_hex(4)}"
    audit_policy = Path(shutil.copy(FIXTURES / "policies" / "audit.yaml", folder))
    config.write_text(json.dumps(cluster_config(settings, name, audit_policy)))
    target: LiveTarget | None = None  # until it is up

    def finish() -> None:
        broke = target is None or target.run.broke
        if broke or (target and target.run.failed):
            with _showing(f"saving the logs in {settings.logs}"):
                _run("kind", "export", "logs", str(settings.logs), f"--name={name}", check=False)
        if settings.keep:
            print(f"kept the kind cluster {name}; its kubeconfig is {kubeconfig}", file=sys.stderr)
            return
        try:
            delete = ("kind", "delete", "cluster", f"--name={name}", f"--kubeconfig={kubeconfig}")
            with _showing("deleting the cluster"):
                _run(*delete, check=not broke)  # which must not hide the first cause
        finally:
            shutil.rmtree(folder)

    stack.callback(finish)
    with _showing(f"creating the kind cluster {name}"):
        _create_cluster(kubeconfig, config)
    for image in settings.load_image:
        with _showing(f"loading {image}"):
            source = "image-archive" if os.path.isfile(image) else "docker-image"
            _run("kind", "load", source, f"--name={name}", "--", image)
    with _showing("installing Volcano, and waiting for its pods"):
        _install(settings, kubeconfig)
    # The log belongs to root inside the node, so it is read there and not through a mount.
    follow = [engine, "exec", f"{name}-control-plane", *FOLLOW, AUDIT_LOG]
    spec = TargetSpec(f"cluster:kind-{name}", timeout=spec.timeout)
    target = own(spec, kubeconfig, follow, settings.tolerance, stack)
    return target


def _create_cluster(kubeconfig: Path, config: Path) -> None:
    options = ClusterOptions(
        kubeconfig_path=kubeconfig, provider_config=config, cluster_timeout=60 * _MINUTES
    )
    try:
        KindManagerBase().create(options, timeout=120)
    except (subprocess.SubprocessError, RuntimeError) as error:
        cause = (getattr(error, "stderr", None) or b"").decode(errors="replace") or str(error)
        raise TargetError(f"kind could not create a cluster: {cause.strip()[-1500:]}") from None


def _install(settings: KindSettings, kubeconfig: Path) -> None:
    common = [f"--kubeconfig={kubeconfig}", f"--timeout={_MINUTES}m"]
    _run("helm", "install", *chart_arguments(settings), "--create-namespace", "--wait", *common)
    for state in ("create", "jsonpath={.status.state}=Open"):  # the webhook admits no Job before
        _run("kubectl", "wait", "queues.scheduling.volcano.sh/default", f"--for={state}", *common)


@contextmanager
def _showing(doing: str) -> Iterator[None]:
    """Says what takes so long, and then from time to time that it still does."""
    began, done = time.monotonic(), threading.Event()

    def remind() -> None:
        while not done.wait(_REMINDER):
            print(f"  {time.monotonic() - began:4.0f} s", file=sys.stderr, flush=True)

    print(text.one_line(doing), file=sys.stderr, flush=True)
    threading.Thread(target=remind, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _require_engine() -> str:
    """The one that kind will use."""
    found, chosen = [], os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
    engines = [chosen] if chosen else _ENGINES
    for engine in filter(shutil.which, engines):
        try:
            _run(engine, "info", seconds=30)
        except TargetError as error:
            found.append(str(error))
        else:
            return engine
    cause = "; ".join(found) or f"none of {', '.join(engines)} is on PATH"
    raise TargetError(f"kind needs a running container engine (--target local needs none): {cause}")


def _run(*command: str, check: bool = True, seconds: float = 60 * _MINUTES + 60) -> None:
    what = " ".join(command[:2])
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=seconds)
    except subprocess.TimeoutExpired:
        cause = f"no answer in {seconds:g} s"
    else:
        if done.returncode == 0:
            return
        cause = done.stderr.strip()[-1500:] or f"status {done.returncode}"
    if check:
        raise TargetError(f"`{what}` failed: {cause}")
    print(f"`{what}` failed: {text.printable(cause)}", file=sys.stderr)
