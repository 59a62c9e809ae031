"""--target kind: makes a cluster with Volcano, and treats it as a cluster that we own."""

import json
import os
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vcspec.target_api import FIXTURES, InputError, TargetError, TargetSpec, text, yamlfile
from vcspec_e2e.clusters.kind.cluster import PATIENCE, Cluster, CommandError, running_engine
from vcspec_e2e.clusters.kind.controls import FOLLOW, own
from vcspec_e2e.clusters.programs import KIND
from vcspec_e2e.clusters.settings import KindSettings
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube.clock import poll
from vcspec_e2e.kube.resources import Object, condition

_CHARTS = "https://volcano-sh.github.io/helm-charts"
_NAMESPACE = "volcano-system"
AUDIT_LOG = "/var/log/kubernetes/audit.log"  # as fixtures/kind/cluster.yaml has it


def chart_arguments(settings: KindSettings) -> list[str]:
    """What `helm install` and `helm template` take alike."""
    chart = ["volcano", "--repo", _CHARTS, "--version", settings.volcano.removeprefix("v")]
    if settings.chart:
        chart = [str(settings.chart.resolve())]
    files = filter(None, [FIXTURES / "kind" / "values.yaml", settings.values])
    return ["volcano", *chart, f"--namespace={_NAMESPACE}", *(f"--values={f}" for f in files)]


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
    engine = running_engine()
    for program in KIND.names:
        KIND.find(program)
    # Colima and the Docker snap see nothing in $TMPDIR, and the snap no hidden folder either.
    home = Path.home() if os.access(Path.home(), os.W_OK) else None
    folder = Path(tempfile.mkdtemp(prefix="vcspec-", dir=home))
    name, config = f"vcspec-{secrets.token_hex(4)}", folder / "cluster.json"
    audit_policy = Path(shutil.copy(FIXTURES / "policies" / "audit.yaml", folder))
    config.write_text(json.dumps(cluster_config(settings, name, audit_policy)))
    cluster = Cluster(engine, config)
    target: LiveTarget | None = None  # until it is up

    def remove() -> None:
        broke = target is None or target.run.broke
        with _showing("deleting the cluster", may_fail=broke):  # not to hide the first cause
            cluster.delete()

    def save_logs(_: object, error: BaseException | None, __: object) -> None:
        """Not after an interrupt: a cancelled CI job has only seconds to delete its cluster."""
        failed = target is None or target.run.broke or target.run.failed
        if failed and not isinstance(error, KeyboardInterrupt):
            with _showing(f"saving the logs in {settings.logs}", may_fail=True):
                cluster.run("kind", "export", "logs", str(settings.logs), f"--name={name}")

    if settings.keep:
        kept = f"kept the kind cluster {name}; its kubeconfig is {cluster.kubeconfig}"
        stack.callback(print, kept, file=sys.stderr)
    else:
        stack.callback(shutil.rmtree, folder)
        stack.callback(remove)
    stack.push(save_logs)
    with _showing(f"creating the kind cluster {name}"):
        try:
            cluster.create(timeout=120, options=["--retain"])  # or a failure would have no logs
        except RuntimeError as error:
            raise TargetError(f"kind could not create a cluster: {error}") from None
    for image in settings.load_image:
        with _showing(f"loading {image}"):
            cluster.load_image(image)
    with _showing("installing Volcano, and waiting for its pods"):
        try:
            _install(cluster, settings)
        except TargetError as error:
            raise TargetError("\n".join([str(error), *_troubles(cluster)])) from None
    # The log belongs to root inside the node, so it is read there and not through a mount.
    follow = [engine, "exec", f"{name}-control-plane", *FOLLOW, AUDIT_LOG]
    spec = TargetSpec(f"cluster:kind-{name}", timeout=spec.timeout)
    return own(spec, cluster.kubeconfig, follow, settings.tolerance, stack)


def _install(cluster: Cluster, settings: KindSettings) -> None:
    """Volcano makes the default queue once it runs, and the webhook admits no Job before."""
    flags = ["--create-namespace", "--wait", f"--timeout={PATIENCE}s"]
    cluster.run("helm", "install", *chart_arguments(settings), *flags)
    queue = ["get", "queues.scheduling.volcano.sh/default", "--ignore-not-found"]
    state = [*queue, "--output=jsonpath={.status.state}"]
    if not poll(lambda: cluster.kubectl(state, as_dict=False) == "Open", PATIENCE, 1):
        raise TargetError(f"Volcano did not open its default queue in {PATIENCE} s")


def _troubles(cluster: Cluster) -> Iterator[str]:
    """Why each pod that is not ready is not. Helm says only that it has waited."""
    with suppress(CommandError):
        for pod in cluster.kubectl(["get", "pods", f"--namespace={_NAMESPACE}"])["items"]:
            name, status = pod["metadata"]["name"], pod["status"].get
            if (scheduled := condition(pod, "PodScheduled")).get("status") == "False":
                yield f"  {name}: {scheduled.get('message', 'not scheduled')}"
            for each in status("initContainerStatuses", []) + status("containerStatuses", []):
                ((state, details),) = each["state"].items() or [("waiting", {})]
                if not each["ready"] and details.get("exitCode") != 0:
                    why = filter(None, [details.get("reason", state), details.get("message")])
                    log = ""
                    with suppress(CommandError):  # one that has never started has none
                        log = text.end_of(cluster.logs(name, each["name"], _NAMESPACE))
                    yield f"  {name}, {each['name']}: {': '.join(why)[:400]}{log}"


@contextmanager
def _showing(doing: str, may_fail: bool = False) -> Iterator[None]:
    text.say(doing)
    try:
        yield
    except CommandError as error:
        if not may_fail:
            raise
        print(text.printable(str(error)), file=sys.stderr)
