"""The real kind, helm and kubectl, with a script in place of the container engine.

Where a cluster has to come up, the script gives kind the address of a local control plane.
"""

import json
import os
import shutil
import signal
import ssl
import subprocess
from base64 import b64encode
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import yaml
from live_support import Vcspec, eventually, serving

from vcspec.errors import TargetError
from vcspec.targets.base import TargetSpec
from vcspec_e2e import targets
from vcspec_e2e.clusters.kind import cluster
from vcspec_e2e.clusters.kind import target as kind
from vcspec_e2e.clusters.local.credentials import HOST
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.kube.resources import NAMESPACES, NODES, PODS

pytestmark = pytest.mark.live

ENGINE = """#!/bin/sh
echo "$*" >> "$0.calls"
case "$*" in
  -v|--version) echo "$VERSION" ;;
  "info --format"*) echo '{"CgroupDriver": "systemd", "MemoryLimit": true}' ;;
  "network ls"*) echo kind ;;
  ps*) cat "$0.node" 2>/dev/null ;;
  run*) printf '%s\\n' "$@" > "$0.run"; echo "$3" > "$0.node" ;;
  rm*) rm "$0.node" ;;
  logs*) echo "Reached target Multi-User System" ;;
  *kind.role*) echo control-plane ;;
  *IPAddress*) echo 192.0.2.2, ;;
  *desktop.docker.io*) cat "$0.address" ;;
  */kind/version*) echo v1.34.3 ;;
  *"kubeadm init"*) eval "$ON_INIT" ;;
  */kind/kubeadm.conf*) cat > "$0.kubeadm" ;;
  *"cat /etc/kubernetes/admin.conf") cat "$0.kubeconfig" ;;
  save*--platform=*" old") echo "unknown flag: --platform" >&2; exit 125 ;;
  save*) echo "saved $3" > "${2#--output=}" ;;
  *"containerd config dump") echo 'version = 2
    plugins."io.containerd.grpc.v1.cri".containerd.snapshotter = "overlayfs"' ;;
  *"images import"*) cat >> "$0.loaded" ;;
  exec*" -i "*) cat > /dev/null ;;
esac
exit 0
"""


@pytest.fixture
def docker(tmp_path, monkeypatch):
    """It and kind's programs are in a folder with a space in its name, and so is the home."""
    (programs := tmp_path / "my programs").mkdir()
    (home := tmp_path / "my home").mkdir()
    for name in ("kind", "kubectl", "helm"):
        (programs / name).symlink_to(shutil.which(name))
    for name in ("nerdctl", "podman"):
        script(programs / name, "#!/bin/sh\nexit 1\n")
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("VERSION", "Docker version 28.0.0")
    monkeypatch.setenv("ON_INIT", "exit 1")
    monkeypatch.delenv("KIND_EXPERIMENTAL_PROVIDER", raising=False)
    monkeypatch.setattr("pytest_kubernetes.providers.base.sleep", lambda _: None)
    monkeypatch.chdir(tmp_path)
    return script(programs / "docker", ENGINE)


def script(path, text):
    path.write_text(text)
    path.chmod(0o755)
    return path


def failure(**settings):
    with pytest.raises(TargetError) as raised:
        targets.kind(TargetSpec("kind", settings=settings))
    return str(raised.value)


def left_behind(engine):
    return [*Path.home().glob("vcspec-*"), *engine.parent.glob("*.node")]


def test_kind_makes_of_our_settings_a_configuration_that_kubeadm_accepts(docker):
    assert "kind could not create a cluster" in failure(**{"node-image": ["example/node:ours"]})
    started = docker.with_suffix(".run").read_text().splitlines()
    assert started[-1] == "example/node:ours"
    (mount,) = (word for word in started if word.endswith(":/etc/kubernetes/vcspec/audit.yaml:ro"))
    assert mount.startswith(f"--volume={Path.home()}/vcspec-")  # which every engine can see
    written = docker.with_suffix(".kubeadm")
    assert "audit-log-path: /var/log/kubernetes/audit.log" in written.read_text()
    assert "MutatingAdmissionPolicy=true" in written.read_text()
    subprocess.run(["kubeadm", "config", "validate", f"--config={written}"], check=True)

    # It came to nothing, so its logs were saved before it was deleted.
    (log,) = Path("build/kind-logs").glob("vcspec-*-control-plane/serial.log")
    assert "Multi-User System" in log.read_text()
    assert not left_behind(docker)


@pytest.mark.parametrize(
    "other",
    [
        'case "$1" in -v) echo "Docker version 28.0.0" ;; *) exit 1 ;; esac',
        "echo podman version 5.0.0",
    ],
    ids=["stopped", "an alias"],
)
def test_kind_passes_over_a_docker_that_will_not_do(docker, monkeypatch, other):
    nerdctl = script(docker.with_name("nerdctl"), ENGINE)
    script(docker, f"#!/bin/sh\n{other}\n")
    monkeypatch.setenv("VERSION", "nerdctl version 2.0.0")
    failure()
    assert nerdctl.with_suffix(".run").exists()


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def test_a_signal_during_creation_leaves_no_process_and_no_container(docker, tmp_path):
    waiting = docker.with_suffix(".waiting")
    hang = 'echo $$ $PPID > "$0.waiting"; exec sleep 300'
    run = Vcspec(tmp_path, "run", "collector/ttl/zero", "--target", "kind", ON_INIT=hang)
    engine_and_kind = eventually(lambda: waiting.exists() and waiting.read_text().split())
    run.process.send_signal(signal.SIGTERM)
    assert run.finish().status == 3
    assert "creating the kind cluster vcspec-" in run.output
    assert not any(map(is_running, engine_and_kind))
    assert not left_behind(docker)


@pytest.fixture(scope="module")
def plane():
    with ExitStack() as stack:
        plane = ControlPlane(None, None, 120, stack)
        eventually(lambda: plane.api.find(NAMESPACES.path(None, "default")))
        account = {"metadata": {"name": "default"}}
        plane.api.request("POST", "/api/v1/namespaces/default/serviceaccounts", account)
        yield plane


@pytest.fixture
def comes_up(docker, plane, monkeypatch):
    kubeconfig = json.loads(plane.kubeconfig.read_text())
    authority = b64encode(plane.credentials.certificate.read_bytes()).decode()
    kubeconfig["clusters"][0]["cluster"] = {"certificate-authority-data": authority}
    docker.with_suffix(".kubeconfig").write_text(json.dumps(kubeconfig))
    docker.with_suffix(".address").write_text(f"{HOST}:{plane.credentials.port}\n")
    monkeypatch.setenv("ON_INIT", "")


def chart(folder, *manifests):
    (folder / "templates").mkdir(parents=True)
    (folder / "Chart.yaml").write_text("{apiVersion: v2, name: volcano, version: 1.15.1}")
    (folder / "templates" / "all.yaml").write_text(yaml.dump_all(manifests))
    return folder


@contextmanager
def repository(chart):
    """Serves the chart, as Volcano's chart repository does."""
    folder = chart.parent
    subprocess.run(["helm", "package", chart, f"--destination={folder}"], check=True)
    subprocess.run(["helm", "repo", "index", folder], check=True)
    with serving(lambda asked: asked.answer(200, (folder / asked.path[1:]).read_bytes())) as url:
        yield url


QUEUES = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.scheduling.volcano.sh}
spec:
  group: scheduling.volcano.sh
  scope: Cluster
  names: {kind: Queue, plural: queues}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
"""


@pytest.mark.usefixtures("comes_up")
def test_a_release_is_installed_with_its_images_whatever_helm_was_used_for(
    docker, plane, tmp_path, monkeypatch
):
    lost = {"repositories": [{"name": "lost", "url": f"http://{HOST}:1"}]}
    (tmp_path / "repositories.yaml").write_text(json.dumps(lost))
    monkeypatch.setenv("HELM_REPOSITORY_CONFIG", str(tmp_path / "repositories.yaml"))
    monkeypatch.setenv("HELM_KUBECONTEXT", "production")
    (tmp_path / "an archive").write_text("as it is\n")
    queues, looks = "/apis/scheduling.volcano.sh/v1beta1/queues", []

    def open_the_queue_late(done, *_):
        queue = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue"}
        looks.append(done())
        plane.api.request("POST", queues, queue | {"metadata": {"name": "default"}})
        looks.append(done())
        plane.api.patch(f"{queues}/default", {"status": {"state": "Open"}})
        return done()

    def own(spec, kubeconfig, *_):
        context = yaml.safe_load(kubeconfig.read_text())["current-context"]
        raise TargetError(f"came up: {spec.name == f'cluster:{context}'}")

    monkeypatch.setattr(kind, "poll", open_the_queue_late)
    monkeypatch.setattr(kind, "own", own)
    with repository(chart(tmp_path / "charts" / "volcano", yaml.safe_load(QUEUES))) as url:
        monkeypatch.setattr(kind, "_CHARTS", url)
        assert failure(**{"load-image": ["new", "old", "an archive"]}) == "came up: True"
    assert looks == [False, False]
    platform = plane.api.version["platform"]
    loaded = docker.with_suffix(".loaded").read_text().splitlines()
    assert loaded == [f"saved --platform={platform}", "saved --", "as it is"]
    assert not left_behind(docker)
    assert not (Path.home() / ".kube" / "config").exists()
    uninstall = ["helm", "uninstall", "volcano", "--namespace=volcano-system", "--kube-context="]
    subprocess.run([*uninstall, f"--kubeconfig={plane.kubeconfig}"], check=True)


def container(state, ready=False, **details):
    status = {"name": "main", "ready": ready, "image": "", "imageID": "", "restartCount": 0}
    return {"containerStatuses": [status | {"state": {state: details}}]}


@pytest.mark.usefixtures("comes_up")
def test_a_failed_install_says_why_each_pod_is_not_ready(plane, tmp_path):
    unplaced = {"type": "PodScheduled", "status": "False", "message": "Insufficient cpu"}
    statuses = {
        "unpulled": container("waiting", reason="ImagePullBackOff", message="no such tag"),
        "crashing": container("waiting", reason="CrashLoopBackOff"),
        "unplaced": {"conditions": [unplaced]},
        "healthy": container("running", ready=True),
        "completed": container("terminated", exitCode=0),
    }

    def kubelet(asked):
        asked.answer(*((200, b"panic: boom") if "/crashing/" in asked.path else (400, b"none")))

    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(plane.credentials.certificate, plane.credentials.key)
    if not plane.api.find(NAMESPACES.path(None, "volcano-system")):
        plane.api.request("POST", NAMESPACES.path(), {"metadata": {"name": "volcano-system"}})
    with serving(kubelet, tls=tls) as url:
        node = {"addresses": [{"type": "InternalIP", "address": HOST}]}
        node["daemonEndpoints"] = {"kubeletEndpoint": {"Port": int(url.rpartition(":")[2])}}
        plane.api.request("POST", NODES.path(), {"metadata": {"name": "node"}, "status": node})
        for name, status in statuses.items():
            spec = {"nodeName": "node", "containers": [{"name": "main", "image": "any"}]}
            pod = {"metadata": {"name": name}, "spec": spec}
            stored = plane.api.request("POST", PODS.path("volcano-system"), pod).body
            plane.api.patch(PODS.path_of(stored, "status"), {"status": status})
        refused = chart(tmp_path / "chart", {"apiVersion": "v1", "kind": "Nonsense"})
        cause, _, troubles = failure(chart=[str(refused)]).partition("\n  crashing")
    assert cause.startswith("`helm install` failed")
    assert troubles.splitlines() == [
        ", main: CrashLoopBackOff; its log ends:",
        "    panic: boom",
        "  unplaced: Insufficient cpu",
        "  unpulled, main: ImagePullBackOff: no such tag",
    ]
    assert "completed" not in cause


def test_a_slow_command_shows_that_it_runs_and_is_ended_in_the_end(monkeypatch, capsys):
    monkeypatch.setattr(cluster, "_REMINDER", 1)
    with pytest.raises(TargetError, match="`sleep 300` failed: no answer in 1 s"):
        cluster._run(("sleep", "300"), 1, {})
    assert capsys.readouterr().err.split() == ["1", "s"]
