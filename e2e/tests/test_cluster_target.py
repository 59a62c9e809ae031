"""--target cluster:CONTEXT, against a local control plane that stands in for the user's cluster."""

import itertools
import json
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import urllib3
from live_support import Vcspec, eventually, serving, write_kubeconfig

from vcspec.errors import TargetError
from vcspec.resources import FIXTURES
from vcspec.runner.run import RunOptions, run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target
from vcspec_e2e import labels
from vcspec_e2e.clusters.local import components
from vcspec_e2e.clusters.local.credentials import ADMIN, CONTEXT
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.kube import manifests, pulse, resources
from vcspec_e2e.kube.resources import BATCH_JOBS, DEPLOYMENTS, NAMESPACES, NODES, PODS
from vcspec_e2e.subjects.collector.jobs import TTL, BatchJobs, pod_spec

pytestmark = pytest.mark.live

TARGET = f"cluster:{CONTEXT}"
KINDS = (NAMESPACES, NODES, PODS, BATCH_JOBS, resources.PRIORITY_CLASSES)


@pytest.fixture(scope="module")
def plane():
    with ExitStack() as stack:
        plane = ControlPlane(None, None, 120, stack)
        files = [Path(__file__).parent / "data", FIXTURES / "policies" / "default-ttl.yaml"]
        manifests.apply(plane.api, manifests.read(files))
        plane.start_controllers("ttl-after-finished-controller", "namespace-controller")
        scheduler = components.Program(["kube-scheduler"])
        components.scheduler(plane, scheduler, "default-scheduler").start(None)
        plane.kubeconfig = plane.credentials.kubeconfig(ADMIN)
        yield plane


@pytest.fixture
def create(plane):
    made = []

    def create(resource, namespace, name, status=None, **fields):
        metadata = {"name": name, **fields.pop("metadata", {})}
        body = {"metadata": metadata, **fields}
        stored = plane.api.request("POST", resource.path(namespace), body).body
        made.append((resource, stored))
        if status:
            plane.api.patch(resource.path_of(stored, "status"), {"status": status})
        return stored

    yield create
    for resource, stored in made:
        plane.api.delete(resource, stored)


def vcspec(plane, folder, *arguments):
    return Vcspec(folder, *arguments, KUBECONFIG=str(plane.kubeconfig))


def contents(plane):
    return {
        (kind.plural, item["metadata"]["name"]): item["metadata"]["resourceVersion"]
        for kind in KINDS
        for item in plane.api.items(kind)
    }


def spec_of(plane):
    return TargetSpec(TARGET, settings={"kubeconfig": [str(plane.kubeconfig)]})


def add_bystanders(create):
    """Named as a case's own objects are, and one with a label that was copied from ours."""
    jobs, copied = BatchJobs(), {"labels": {labels.RUN: "copied"}}
    finished = jobs.status("Completed", time.time())
    create(BATCH_JOBS, "default", "report", finished, spec=jobs.spec(86_400))
    create(BATCH_JOBS, "default", "copy", spec=jobs.spec(0), metadata=copied)
    create(PODS, "default", "web", spec=pod_spec(schedulerName="theirs"), metadata=copied)
    create(NODES, None, "node-1", metadata=copied)


def test_a_run_leaves_the_cluster_and_the_kubeconfig_as_they_were(plane, create, tmp_path):
    add_bystanders(create)
    before, kubeconfig = contents(plane), plane.kubeconfig.read_bytes()
    cases = ["collector/delete/cascade", "collector/delete/finalizer"]
    cases += ["scheduler/placing/exact-fit", "admission/default-ttl/given"]
    nodes = ["--set", "made-up-nodes=true"]
    run = vcspec(plane, tmp_path, "run", *cases, "--target", TARGET, *nodes).finish()
    assert run.outcomes == dict.fromkeys(cases, "passed"), run.output
    assert run.status == 0
    assert contents(plane) == before
    assert plane.kubeconfig.read_bytes() == kubeconfig
    assert not list(run.scratch.iterdir())


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_cut_short_is_cleaned_up(plane, create, tmp_path, end):
    add_bystanders(create)
    before = contents(plane)
    cases = ["collector/delete/finalizer", "scheduler/waiting/room-is-freed"]
    run = vcspec(plane, tmp_path, "run", *cases, "--target", TARGET, "--set", "made-up-nodes=true")
    (node, *_) = eventually(lambda: plane.api.items(NODES, labels.CASE))
    eventually(lambda: any(j["metadata"].get("finalizers") for j in plane.api.items(BATCH_JOBS)))
    run.process.send_signal(end)
    run.finish()
    assert [taint["effect"] for taint in node["spec"]["taints"]] == ["NoSchedule"]
    if end == signal.SIGKILL:
        assert contents(plane) != before
        cleaning = vcspec(plane, tmp_path, "clean", TARGET).finish()
        assert cleaning.status == 0
        assert "removed Namespace vcspec-" in cleaning.output
    else:
        assert (run.status, "interrupted" in run.output) == (3, True)
    assert contents(plane) == before


def test_it_recovers_from_throttling_a_dropped_watch_and_a_wrong_clock(
    plane, tmp_path, monkeypatch
):
    upstream = urllib3.PoolManager(maxsize=32, ca_certs=str(plane.credentials.certificate))
    requests, job_watches = itertools.count(1), itertools.count(1)

    def proxy(request):
        body = request.rfile.read(int(request.headers.get("Content-Length", 0)))
        if next(requests) % 20 == 0:
            return request.answer(429, {})
        url, headers = plane.api.server + request.path, dict(request.headers)
        answer = upstream.urlopen(
            request.command, url, body=body, headers=headers, preload_content=False
        )
        if "watch=true" not in request.path:
            return request.answer(answer.status, answer.data)
        request.protocol_version = "HTTP/1.1"
        request.send_response(200)
        request.send_header("Transfer-Encoding", "chunked")
        request.end_headers()
        dropping = "/jobs?" in request.path and next(job_watches) == 1
        for line in answer:
            if dropping and b'"name":"report"' in line:
                line = json.dumps({"type": "ERROR", "object": {"code": 410}}).encode() + b"\n"
            request.wfile.write(b"%x\r\n%s\r\n" % (len(line), line))
        return None

    fast = SimpleNamespace(**vars(time) | {"time": lambda: time.time() + 3600.4})
    monkeypatch.setattr(pulse, "time", fast)
    token = json.loads(plane.kubeconfig.read_text())["users"][0]["user"]["token"]
    with serving(proxy) as server:
        config = write_kubeconfig(tmp_path / "config", server, token)
        spec = TargetSpec("cluster:test", settings={"kubeconfig": [str(config)]})
        run = run_cases(RunOptions(spec=spec, selectors=["collector/deadline/exact"]))
    assert run.error is None
    assert (run.cases[0].reason, run.cases[0].outcome) == (None, "passed")
    assert next(job_watches) > 2


def test_missing_rights_are_exit_3_before_anything_is_created(plane, create, tmp_path):
    rbac = "rbac.authorization.k8s.io"
    accounts = resources.Resource("v1", "serviceaccounts", "")
    account = create(accounts, "default", "limited")
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch", "create"]}
    create(resources.Resource(f"{rbac}/v1", "clusterroles", ""), None, "limited", rules=[rule])
    create(
        resources.Resource(f"{rbac}/v1", "clusterrolebindings", ""),
        None,
        "limited",
        roleRef={"apiGroup": rbac, "kind": "ClusterRole", "name": "limited"},
        subjects=[{"kind": "ServiceAccount", "name": "limited", "namespace": "default"}],
    )
    token = plane.api.request("POST", accounts.path_of(account, "token"), {}).body["status"][
        "token"
    ]
    authority = {"certificate-authority": str(plane.credentials.certificate)}
    config = write_kubeconfig(tmp_path / "config", plane.api.server, token, **authority)
    before = contents(plane)
    run = Vcspec(tmp_path, "run", "--target", "cluster:test", KUBECONFIG=str(config)).finish()
    assert run.status == 3
    assert "missing rights, cluster-wide: delete namespaces" in run.output
    assert token not in run.output + run.report
    assert contents(plane) == before


def test_it_finds_volcano_and_offers_what_follows(plane, create, capsys):
    def deploy(image, *arguments):
        marks = {"labels": {"app": image}}
        container = {"name": "main", "image": f"mirror:5000/{image}:v1.15.1", "args": arguments}
        pod = {"containers": [container], "schedulerName": "theirs"}
        selector = {"matchLabels": marks["labels"]}
        template = {"metadata": marks, "spec": pod}
        create(DEPLOYMENTS, "default", image, spec={"selector": selector, "template": template})
        ready = {"conditions": [{"type": "Ready", "status": "True"}]}
        return lambda: create(PODS, "default", image, ready, metadata=marks, spec=pod)

    start_controller = deploy("vc-controller-manager", "--controllers=*,-gc-controller")
    deploy("vc-agent-scheduler", "--scheduler-name=fast")()
    with pytest.raises(TargetError, match="vc-controller-manager has no ready pod"):
        open_target(spec_of(plane)).__enter__()
    start_controller()
    with open_target(spec_of(plane)) as target:
        info = target.info
    assert info.version.endswith("Volcano v1.15.1, batch.volcano.sh/v1alpha1 Jobs, fast")
    assert info.profile == "volcano"
    assert "switched off by --controllers" in capsys.readouterr().err
    assert "volcano-phases" in info.offers["collector"]
    assert not {"unfinished-phases", "run_job", "api-log", "stop"} & info.offers["collector"]
    assert "add_node" not in info.offers["scheduler"]
    assert {"with:crd", "with:policy", "without:webhook"} <= info.offers["admission"]


def test_a_pass_with_no_collector_at_work_is_exit_3(plane, tmp_path):
    """Nothing collects Volcano Jobs here, so "it is kept" is true for the wrong reason."""
    settings = ["--set", "jobs=volcano", "--set", "tolerance=2s"]
    case = "collector/edits/ttl-removed"
    run = vcspec(plane, tmp_path, "run", case, "--target", TARGET, *settings).finish()
    assert run.status == 3
    assert "the collector left a probe unanswered" in run.output


@pytest.mark.parametrize(
    ("asks", "own", "stored"),
    [(True, None, 600), (True, 0, 0), (True, 30, 30), (False, None, None)],
)
def test_the_default_ttl_policy_fills_in_only_what_is_missing(plane, asks, own, stored):
    def admitted(namespace, ttl):
        job = {"metadata": {"name": "asked"}, "spec": BatchJobs().spec(ttl)}
        answer = plane.api.request("POST", BATCH_JOBS.path(namespace), job, query={"dryRun": "All"})
        return answer.body["spec"].get(TTL)

    asking = {"metadata": {"labels": {labels.DEFAULT_TTL: "true"}}}
    plane.api.patch(NAMESPACES.path(None, "kube-public"), asking)
    eventually(lambda: admitted("kube-public", None))
    assert admitted("kube-public" if asks else "default", own) == stored
