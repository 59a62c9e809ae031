"""--target kind: makes a cluster with Volcano, and then treats it as any other cluster."""

import json
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from pytest_kubernetes.options import ClusterOptions
from pytest_kubernetes.providers.kind import KindManagerBase

from vcspec.target_api import FIXTURES, InputError, TargetError, printable, yamlfile
from vcspec_e2e.clusters.existing.target import attach
from vcspec_e2e.clusters.programs import KIND
from vcspec_e2e.live import LiveTarget, Verdicts
from vcspec_e2e.settings import ClusterSettings, KindSettings

_CHARTS = "https://volcano-sh.github.io/helm-charts"
_ENGINES = ("docker", "podman", "nerdctl")
_MINUTES = 10


def chart_arguments(settings: KindSettings) -> list[str]:
    """What `helm install` and `helm template` take alike."""
    chart = ["volcano", "--repo", _CHARTS, "--version", settings.volcano.removeprefix("v")]
    if settings.chart:
        chart = [str(settings.chart.resolve())]
    files = filter(None, [FIXTURES / "kind" / "values.yaml", settings.values])
    return ["volcano", *chart, "--namespace=volcano-system", *(f"--values={f}" for f in files)]


def create(settings: KindSettings, patience: float, stack: ExitStack) -> LiveTarget:
    if settings.chart and not settings.chart.exists():
        raise InputError(f"--set chart={settings.chart}: no such folder or archive")
    _require_engine()
    for program in KIND.names:
        KIND.find(program)
    # pytest-kubernetes deletes the kubeconfig that it is given, so it gets one of its own.
    folder = Path(tempfile.mkdtemp(prefix="vcspec-"))
    kubeconfig, config = folder / "kubeconfig", folder / "cluster.json"
    name = f"vcspec-{secrets.token_hex(4)}"
    (template,) = yamlfile.read(FIXTURES / "kind" / "cluster.yaml")
    config.write_text(json.dumps(yamlfile.typed(template) | {"name": name}))
    verdicts = Verdicts(broke=True)  # until it is up

    def finish() -> None:
        if verdicts.failed or verdicts.broke:
            _run("kind", "export", "logs", str(settings.logs), f"--name={name}", check=False)
        if settings.keep:
            print(f"kept the kind cluster {name}; its kubeconfig is {kubeconfig}", file=sys.stderr)
            return
        try:
            delete = ("kind", "delete", "cluster", f"--name={name}", f"--kubeconfig={kubeconfig}")
            _run(*delete, check=not verdicts.broke)  # which must not hide the first cause
        finally:
            shutil.rmtree(folder)

    stack.callback(finish)
    options = ClusterOptions(
        kubeconfig_path=kubeconfig, provider_config=config, cluster_timeout=60 * _MINUTES
    )
    try:
        KindManagerBase().create(options, timeout=120)
    except (subprocess.SubprocessError, RuntimeError) as error:
        cause = (getattr(error, "stderr", None) or b"").decode(errors="replace") or str(error)
        raise TargetError(f"kind could not create a cluster: {cause.strip()[-1500:]}") from None
    common = [f"--kubeconfig={kubeconfig}", f"--timeout={_MINUTES}m"]
    _run("helm", "install", *chart_arguments(settings), "--create-namespace", "--wait", *common)
    for state in ("create", "jsonpath={.status.state}=Open"):  # the webhook admits no Job before
        _run("kubectl", "wait", "queues.scheduling.volcano.sh/default", f"--for={state}", *common)
    ours = {"kubeconfig": kubeconfig, "made-up-nodes": True, "tolerance": settings.tolerance}
    target = attach(
        "kind", f"kind-{name}", ClusterSettings.model_validate(ours), patience, stack, verdicts
    )
    verdicts.broke = False
    return target


def _require_engine() -> None:
    found = []
    for engine in filter(shutil.which, _ENGINES):
        try:
            return _run(engine, "info", seconds=30)
        except TargetError as error:
            found.append(str(error))
    cause = "; ".join(found) or f"none of {', '.join(_ENGINES)} is on PATH"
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
    print(f"`{what}` failed: {printable(cause)}", file=sys.stderr)
