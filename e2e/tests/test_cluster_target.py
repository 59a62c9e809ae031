"""--target cluster:CONTEXT, against a local control plane that stands in for the user's cluster."""

import itertools
import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import urllib3
from live_support import Vcspec, eventually, serving, write_kubeconfig

from vcspec.cases.loader import select_cases
from vcspec.errors import TargetError
from vcspec.resources import FIXTURES
from vcspec.runner.applicability import lacks
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target
from vcspec_e2e.clusters.existing import rights
from vcspec_e2e.clusters.local.credentials import CONTEXT
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.kube import clock, labels, manifests, resources
from vcspec_e2e.kube.resources import BATCH_JOBS, DEPLOYMENTS, NAMESPACES, NODES, PODS
from vcspec_e2e.subjects.collector.jobs import TTL, BatchJobs
from vcspec_e2e.subjects.pods import pod_spec

pytestmark = pytest.mark.live

TARGET = f"cluster:{CONTEXT}"
UPSTREAM = ["--set", "jobs=batch", "--set", "made-up-nodes=true"]
RBAC = "rbac.authorization.k8s.io"
KINDS = (NAMESPACES, NODES, PODS, BATCH_JOBS, resources.PRIORITY_CLASSES)


@pytest.fixture(scope="module")
def plane():
    with ExitStack() as stack:
        plane = ControlPlane(None, None, 120, stack)
        files = [Path(__file__).parent / "data", FIXTURES / "policies" / "default-ttl.yaml"]
        manifests.apply(plane.api, manifests.read(files))
        plane.start_controllers("ttl-after-finished-controller", "namespace-controller")
        flags = [f"--kubeconfig={plane.kubeconfig}", "--leader-elect=false", "--secure-port=0"]
        plane.processes.start("scheduler", [plane.programs["kube-scheduler"], *flags])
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


def spec_of(plane, **settings):
    settings = {"kubeconfig": plane.kubeconfig} | settings
    return TargetSpec(TARGET, settings={k.replace("_", "-"): [str(v)] for k, v in settings.items()})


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
    run = vcspec(plane, tmp_path, "run", *cases, "--target", TARGET, *UPSTREAM).finish()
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
    run = vcspec(plane, tmp_path, "run", *cases, "--target", TARGET, *UPSTREAM)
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
    monkeypatch.setattr(clock, "time", fast)
    token = json.loads(plane.kubeconfig.read_text())["users"][0]["user"]["token"]
    with serving(proxy) as server:
        config = write_kubeconfig(tmp_path / "config", server, token)
        spec = TargetSpec("cluster:test", settings={"kubeconfig": [str(config)], "jobs": ["batch"]})
        run = run_cases(RunOptions(spec=spec, selectors=["collector/deadline/exact"]))
    assert run.error is None
    assert (run.cases[0].reason, run.cases[0].outcome) == (None, "passed")
    assert next(job_watches) > 2


def limit_rights(plane, create, tmp_path, *rules):
    """A kubeconfig with the administrator's token, which acts as a user who has only these."""
    create(resources.Resource(f"{RBAC}/v1", "clusterroles", ""), None, "limited", rules=rules)
    create(
        resources.Resource(f"{RBAC}/v1", "clusterrolebindings", ""),
        None,
        "limited",
        roleRef={"apiGroup": RBAC, "kind": "ClusterRole", "name": "limited"},
        subjects=[{"kind": "Group", "name": "testers"}],
    )
    config = json.loads(plane.kubeconfig.read_text())
    config["users"][0]["user"] |= {"as": "limited", "as-groups": ["others", "testers"]}
    (tmp_path / "config").write_text(json.dumps(config))
    return tmp_path / "config"


def test_missing_rights_of_the_user_that_we_act_as_are_exit_3_before_anything_is_created(
    plane, create, tmp_path
):
    rule = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "create", "delete"]}
    config, before = limit_rights(plane, create, tmp_path, rule), contents(plane)
    run = Vcspec(tmp_path, "run", "--target", TARGET, *UPSTREAM, KUBECONFIG=str(config)).finish()
    assert run.status == 3
    missing = run.output.partition("missing rights, cluster-wide: ")[2].splitlines()[0].split(", ")
    assert {"get namespaces", "watch pods", "patch configmaps", "patch jobs.batch/status"} <= {
        *missing
    }
    assert "update jobs.batch.volcano.sh" in missing
    assert contents(plane) == before


def test_the_rights_that_are_checked_are_enough_to_run_and_to_clean_up(plane, create, tmp_path):
    checked = rights.to_look_round(crd=True)
    checked += rights.to_run(BATCH_JOBS, pods=True, nodes=True, crd=True, webhook=False)
    rules = [
        {
            "apiGroups": [kind.group],
            "resources": [f"{kind.plural}/{part}".rstrip("/")],
            "verbs": verbs.split(),
        }
        for verbs, kind, part in checked
    ]
    config, before = limit_rights(plane, create, tmp_path, *rules), contents(plane)
    cases = ["collector/delete/dependants-go-first", "collector/edits/ttl-lowered"]
    cases += ["scheduler/gates/ungated", "admission/edits/editable-under-policy"]
    spec = spec_of(plane, kubeconfig=config, jobs="batch", made_up_nodes=True)
    run = run_cases(RunOptions(spec=spec, selectors=cases))
    assert (run.error, [case.outcome for case in run.cases]) == (None, ["passed"] * 4)
    assert contents(plane) == before


def test_a_stored_job_cannot_run_whatever_its_manifest_says(plane, tmp_path):
    pod = "tasks.0.template.spec"
    names = f"{{schedulerName: volcano, {pod}.schedulerName: volcano, {pod}.nodeName: real}}"
    (case := tmp_path / "edit.yaml").write_text(
        "title: Edited\ncovers: [ADMIT-EDITABLE]\nsteps:\n"
        f"  - admit_edit: {{set: {names}, change: {{minAvailable: 1}}, outcome: accepted}}\n"
    )
    (loaded,) = select_cases([str(case)])
    with open_target(spec_of(plane)) as target, target.session(loaded.scenario):
        (job,) = plane.api.items(resources.VOLCANO_JOBS)
    template = job["spec"]["tasks"][0]["template"]["spec"]
    assert job["spec"]["schedulerName"] == template["schedulerName"] == "vcspec-nobody-volcano"
    assert "nodeName" not in template


def test_pods_that_others_put_on_a_made_up_node_take_no_room_and_go_before_it(plane, create):
    theirs = pod_spec("1", tolerations=[{"operator": "Exists"}])
    spec = spec_of(plane, jobs="batch", made_up_nodes=True)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(mismatches_of, spec, "scheduler/waiting/room-is-freed")
        (node,) = eventually(lambda: plane.api.items(NODES, labels.CASE))
        daemon = create(
            PODS, "default", "daemon", spec=theirs | {"nodeName": node["metadata"]["name"]}
        )
        assert running.result() == []
    assert plane.api.find(PODS.path_of(daemon)) == {}


def mismatches_of(spec, selector):
    """What it failed to meet. Without pytest, so that it can be called from any thread."""
    (case,) = select_cases([selector])
    with open_target(spec) as target, target.session(case.scenario) as send:
        return [
            mismatch for step in case.scenario.steps for mismatch in step.mismatches(send(step))
        ]


def test_the_crd_alone_means_volcano_and_never_kubernetes_own(plane):
    with open_target(spec_of(plane)) as target:
        assert target.info.version.endswith("batch.volcano.sh/v1alpha1 Jobs")
        assert "scheduler" not in target.info.offers


def test_it_finds_a_volcano_with_renamed_images_and_offers_what_follows(plane, create, capsys):
    def deploy(name, *arguments):
        marks = {"labels": {"app": name}}
        container = {"name": "main", "image": f"mirror:5000/{name}:v1.15.1", "args": arguments}
        pod = {"containers": [container], "schedulerName": "theirs"}
        selector = {"matchLabels": marks["labels"]}
        template = {"metadata": marks, "spec": pod}
        create(DEPLOYMENTS, "default", name, spec={"selector": selector, "template": template})
        ready = {"conditions": [{"type": "Ready", "status": "True"}]}
        return lambda: create(PODS, "default", name, ready, metadata=marks, spec=pod)

    start_controller = deploy("one", "--controllers=*,-gc-controller", "--worker-threads-for-gc=5")
    deploy("agent-scheduler", "--scheduler-name=fast", "--scheduler-sharding-mode", "hard")()
    spec = spec_of(plane, made_up_nodes=True)
    with pytest.raises(TargetError, match="one has no ready pod"):
        open_target(spec).__enter__()
    start_controller()
    with open_target(spec) as target:
        info = target.info
    assert info.version.endswith("Volcano v1.15.1, batch.volcano.sh/v1alpha1 Jobs, fast")
    assert info.profile == "volcano"
    assert "switched off by --controllers" in capsys.readouterr().err
    assert "volcano-phases" in info.offers["collector"]
    assert not {"unfinished-phases", "run_job", "api-log", "stop"} & info.offers["collector"]
    assert "hard node sharding" in why_not(info, "scheduler/placing/exact-fit")
    assert {"with:crd", "with:policy", "without:webhook"} <= info.offers["admission"]


def why_not(info, selector):
    return lacks(info, select_cases([selector])[0].scenario)


@pytest.fixture
def add_webhook(plane, create):
    """One that is never reached, and whose silence counts as consent."""
    rule = {"apiGroups": ["batch.volcano.sh"], "apiVersions": ["*"], "resources": ["jobs"]}
    hook = {"name": "jobs.example.com", "rules": [rule | {"operations": ["UPDATE"]}]}
    hook |= {"admissionReviewVersions": ["v1"], "sideEffects": "None", "failurePolicy": "Ignore"}
    hook["clientConfig"] = {"url": f"{plane.api.server}/nowhere"}
    return lambda **fields: create(resources.WEBHOOKS, None, "theirs", webhooks=[hook | fields])


def test_a_webhook_that_skips_our_namespaces_counts_as_absent(plane, add_webhook):
    add_webhook(namespaceSelector={"matchLabels": {"team": "research"}})
    with open_target(spec_of(plane)) as target:
        info = target.info
    assert why_not(info, "admission/edits/ttl-frozen") == "Volcano's webhook skips our namespaces"
    assert why_not(info, "collector/edits/ttl-raised") is None


def test_where_every_job_is_given_a_ttl_for_good_no_case_expects_one_without(plane, add_webhook):
    add_webhook()
    binding = "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicybindings"
    binding += "/vcspec-default-ttl"
    matching = plane.api.get(binding)["spec"]["matchResources"]
    plane.api.patch(binding, {"spec": {"matchResources": None}})
    try:
        eventually(lambda: admitted_ttl(plane, "default", None))
        with open_target(spec_of(plane)) as target:
            info = target.info
    finally:
        plane.api.patch(binding, {"spec": {"matchResources": matching}})
        eventually(lambda: not admitted_ttl(plane, "default", None))
    assert "gives every Job a TTL" in why_not(info, "collector/ttl/unset")
    assert "600 s by default" in why_not(info, "admission/ttl/null-is-unset")
    assert why_not(info, "collector/ttl/zero") is None


def admitted_ttl(plane, namespace, ttl, owner=None):
    owners = [{"apiVersion": "example.com/v1", "kind": owner, "name": "boss", "uid": "1"}]
    metadata = {"name": "asked", "ownerReferences": owners if owner else None}
    job = {"metadata": metadata, "spec": BatchJobs().spec(ttl)}
    answer = plane.api.request("POST", BATCH_JOBS.path(namespace), job, dryRun="All")
    return answer.body["spec"].get(TTL)


def test_a_pass_with_no_collector_at_work_is_exit_3(plane, tmp_path):
    """Nothing collects Volcano Jobs here, so "it is kept" is true for the wrong reason."""
    settings = ["--set", "jobs=volcano", "--set", "tolerance=2s"]
    case = "collector/edits/ttl-removed"
    run = vcspec(plane, tmp_path, "run", case, "--target", TARGET, *settings).finish()
    assert run.status == 3
    assert "the collector left a probe unanswered" in run.output


@pytest.mark.parametrize(
    ("asks", "own", "owner", "stored"),
    [
        (True, None, None, 600),
        (True, 0, None, 0),
        (True, 30, None, 30),
        (False, None, None, None),
        (True, None, "CronJob", 600),
        (True, None, "JobFlow", None),
    ],
)
def test_the_default_ttl_policy_fills_in_only_what_is_missing(plane, asks, own, owner, stored):
    asking = {"metadata": {"labels": {labels.DEFAULT_TTL: "true"}}}
    plane.api.patch(NAMESPACES.path(None, "kube-public"), asking)
    eventually(lambda: admitted_ttl(plane, "kube-public", None))
    assert admitted_ttl(plane, "kube-public" if asks else "default", own, owner) == stored
