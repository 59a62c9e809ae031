"""Volcano's real programs: as local-volcano, and from its chart as a cluster and as kind."""

import shlex
import shutil
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from chart_cluster import ChartCluster
from live_support import Vcspec, cases_that_apply, eventually

from vcspec.cases.loader import select_cases
from vcspec.reports import terminal
from vcspec.runner.applicability import lacks
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target
from vcspec_e2e.clusters.local import volcano
from vcspec_e2e.clusters.local.proxy import Proxy
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.resources import NODES, PODS
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects import play
from vcspec_e2e.subjects.interceptor import Interceptor
from vcspec_e2e.subjects.scheduler import world
from vcspec_e2e.subjects.scheduler.subject import Scheduler

pytestmark = [pytest.mark.live, pytest.mark.go]

BOUND = ["scheduler/placing/exact-fit", "scheduler/placing/burst", "scheduler/placing/no-node"]


def test_local_volcano_exercises_the_queue_and_shows_the_schedulers_defects():
    applying = cases_that_apply(TargetSpec("local-volcano", timeout=120), "local-volcano")
    covered = {requirement for case in applying for requirement in case.covers}
    assert len(applying) >= 150
    assert len(covered) >= 50
    assert len([name for name in covered if name.startswith("QUEUE-")]) >= 8
    assert "QUEUE-WINDOW-FLUSH" in covered
    known = KnownFailures.read(shipped_list("local-volcano")).entries.values()
    assert len({entry.defect for entry in known if not entry.racy}) >= 5


def test_a_fork_that_brings_its_programs_and_crds_needs_no_go(tmp_path):
    programs = {"controller": "controller-manager", "webhook": "webhook-manager"}
    settings = {name: volcano.released(program)[0] for name, program in programs.items()}
    settings["scheduler"] = volcano.released("agent-scheduler")[0]
    settings["crds"] = volcano.module_folder() / "config/crd/volcano/bases"
    arguments = [word for name, value in settings.items() for word in ("--set", f"{name}={value}")]
    cases = ["admission/queues/not-root", "collector/ttl/zero", "scheduler/placing/binds"]
    path = str(Path(shutil.which("etcd")).parent)
    run = Vcspec(tmp_path, "run", *cases, "--target", "local-volcano", *arguments, PATH=path)
    assert run.finish().outcomes == dict.fromkeys(cases, "passed"), run.output


def test_a_node_goes_only_once_the_scheduler_has_heard_of_the_binds_to_it(monkeypatch):
    monkeypatch.setattr(Proxy, "await_turn_of_pod_event", lambda _: time.sleep(0.3))
    arrive = Interceptor.arrive
    monkeypatch.setattr(Interceptor, "arrive", lambda *both: arrive(*both) or time.sleep(1.5))
    spec = TargetSpec("local-volcano", timeout=120, settings={"tolerance": ["15s"]})
    run = run_cases(RunOptions(spec=spec, selectors=["scheduler/nodes/gone"]))
    assert [(case.outcome, case.reason) for case in run.cases] == [("passed", None)]


def test_a_retry_that_is_held_up_does_not_make_a_later_bind_look_early(monkeypatch):
    """The second refusal comes so late that the third is never met."""
    arrive, binds = Interceptor.arrive, []

    def slow_once(interceptor, call):
        if (call.verb, call.name) == ("bind", "web"):
            binds.append(call)
            time.sleep(3 * (len(binds) == 3))  # Volcano sends its first bind twice
        return arrive(interceptor, call)

    monkeypatch.setattr(Interceptor, "arrive", slow_once)
    spec = TargetSpec("local-volcano", timeout=120)
    run = run_cases(RunOptions(spec=spec, selectors=["scheduler/queue/third-failure"]))
    assert [case.outcome for case in run.cases] == ["passed"], terminal.render(run)
    assert len({call.namespace for call in binds}) > 1


def test_a_retry_in_mid_second_is_no_pass_however_slowly_we_look(monkeypatch):
    """Each retry is held as a flush that counts from the start would hold it."""
    init, probe, seen = Call.__init__, Scheduler.probe, Counter()

    def held(call, verb, namespace, name, received, *rest):
        seen[namespace, name] += 1
        delay = 0.5 * (name == "web" and seen[namespace, name] > 2)
        time.sleep(delay)
        init(call, verb, namespace, name, received + delay, *rest)

    monkeypatch.setattr(Call, "__init__", held)
    monkeypatch.setattr(Scheduler, "probe", lambda *a, **k: time.sleep(0.3) or probe(*a, **k))
    monkeypatch.setattr(play, "ATTEMPTS", play.ATTEMPTS[:2])
    spec = TargetSpec("local-volcano", timeout=120)
    run = run_cases(RunOptions(spec=spec, selectors=["scheduler/queue/aligned"]))
    assert run.exit_code == 3, terminal.render(run)


def test_the_step_after_a_slow_bind_waits_for_its_lost_answer(monkeypatch):
    arrive = Interceptor.arrive
    monkeypatch.setattr(Interceptor, "arrive", lambda *both: time.sleep(0.6) or arrive(*both))
    spec = TargetSpec("local-volcano", timeout=120)
    run = run_cases(RunOptions(spec=spec, selectors=["scheduler/untidy/lost-answer-keeps-room"]))
    assert [case.defect for case in run.cases] == ["lost-answer-frees-room"], terminal.render(run)


def test_a_pod_that_stays_unbound_is_waited_for_once_and_not_at_every_step(tmp_path, monkeypatch):
    """Volcano never frees the room of a pod that has finished."""
    case = tmp_path / "stuck.yaml"
    case.write_text("""
        title: Others are bound beside a pod that is stuck
        covers: [OURS]
        steps:
          - add_node: {node: box, cpu: 20}
          - submit_pod: {pod: done, cpu: 10}
          - finish_pod: done
          - submit_pod: {pod: stuck, cpu: 15}
          - submit_pod: small-1..4
          - expect: {bound: [small-1..4]}
    """)
    wait, in_vain = LiveRun.wait, []

    def noting(run, done, seconds, *rest, **options):
        if not (came := wait(run, done, seconds, *rest, **options)) and seconds == run.tolerance:
            in_vain.append(done)
        return came

    monkeypatch.setattr(LiveRun, "wait", noting)
    monkeypatch.setattr(play, "ATTEMPTS", play.ATTEMPTS[:1])
    spec = TargetSpec("local-volcano", timeout=120, settings={"tolerance": ["3s"]})
    run_cases(RunOptions(spec=spec, selectors=[str(case)]))
    assert len(in_vain) == 1


def test_an_attempt_that_passes_is_not_made_again(monkeypatch):
    """If it were, one lost race in the last attempt would outweigh the passes before it."""
    attempts, close = [], world.World.close
    monkeypatch.setattr(world.World, "close", lambda one: (attempts.append(one), close(one)))
    spec = TargetSpec("local-volcano", timeout=120)
    run = run_cases(RunOptions(spec=spec, selectors=["scheduler/queue/window"]))
    assert [case.outcome for case in run.cases] == ["passed"], terminal.render(run)
    assert not attempts[-1].doubtful


def test_with_its_races_open_volcano_fails_only_in_known_ways(tmp_path, monkeypatch):
    """Each of these cases has lost a race on kind."""
    cases = ["guarantees/higher-first", "nodes/news-of-any-node", "queue/deleted-in-backoff"]
    proxies, close = [], Proxy.close
    monkeypatch.setattr(Proxy, "close", lambda proxy: (proxies.append(proxy), close(proxy)))
    scheduler = shlex.join([*volcano.released("agent-scheduler"), "-v=2"])
    settings = {"races": ["open"], "scheduler": [scheduler], "logs": [str(tmp_path)]}
    spec = TargetSpec("local-volcano", timeout=120, settings=settings)
    run = run_cases(RunOptions(spec=spec, selectors=[f"scheduler/{case}" for case in cases]))
    assert run.exit_code == 0, terminal.render(run)
    assert "run 4 workers" in (tmp_path / "scheduler-shared.log").read_text()
    assert {(p.pod_events_wait_until, len(p.interceptor.unmarked)) for p in proxies} == {(0, 0)}


@pytest.fixture(scope="module")
def cluster():
    with ExitStack() as stack:
        yield ChartCluster(stack)


@pytest.fixture
def slow_pod_watch(cluster):
    """News of pods then reaches the scheduler well after news of nodes, as it may anywhere."""
    cluster.pod_news_delay = 0.3
    yield
    cluster.pod_news_delay = 0


@pytest.mark.usefixtures("slow_pod_watch")
def test_the_clean_up_leaves_a_users_scheduler_running(cluster):
    run = cluster.run_as_cluster(*BOUND)
    assert (run.error, [case.outcome for case in run.cases]) == (None, ["passed"] * 3)
    assert not cluster.api.items(NODES)
    assert cluster.restarts == 0


@pytest.mark.usefixtures("slow_pod_watch")
def test_clean_leaves_a_users_scheduler_running(cluster, tmp_path):
    environment = {"KUBECONFIG": str(cluster.kubeconfig)}
    target = ["--target", "cluster:vcspec-local", "--set", "made-up-nodes=true"]
    run = Vcspec(tmp_path, "run", "scheduler/waiting/room-is-freed", *target, **environment)
    eventually(lambda: any(pod["spec"].get("nodeName") for pod in cluster.api.items(PODS)))
    run.process.kill()
    run.finish()
    assert Vcspec(tmp_path, "clean", target[1], **environment).finish().status == 0
    assert not cluster.api.items(NODES)
    assert cluster.run_as_cluster(BOUND[2]).exit_code == 0  # which has it take a snapshot
    assert cluster.restarts == 0


@pytest.mark.usefixtures("slow_pod_watch")
def test_deleting_nodes_right_after_their_pods_would_crash_it_and_be_reported(cluster, monkeypatch):
    def clear_at_once(self):
        for kind, objects in ((PODS, self._pods), (NODES, self._nodes)):
            for stored in objects.values():
                cluster.api.delete(kind, stored)
        time.sleep(1)
        self._scheduler.probe()

    monkeypatch.setattr(world.World, "close", clear_at_once)
    run = cluster.run_as_cluster(BOUND[0])
    assert cluster.restarts > 0
    assert run.exit_code == 3
    assert "volcano-agent-scheduler died during the run" in str(run.error or run.cases[0].reason)
    cluster.await_components()


def test_kind_applies_exactly_the_cases_that_are_not_listed(cluster):
    node = cluster.pretend_to_have_a_kubelet()
    with cluster.as_kind() as spec:
        applying = cases_that_apply(spec, "kind")
    cluster.api.delete(NODES, node)
    assert len(applying) >= 110
    assert "scheduler/queue/window" in [case.id for case in applying]


def test_without_its_audit_log_kind_leaves_cases_out_and_says_why(cluster):
    with cluster.as_kind(["sh", "-c", "echo no such file"]) as spec, open_target(spec) as target:
        (logged, plain) = select_cases(["collector/delete/options", "collector/ttl/zero"])
        assert lacks(target.info, logged.scenario) == "the audit log cannot be read: no such file"
        assert lacks(target.info, plain.scenario) is None


def test_each_control_of_kind_carries_a_case(cluster):
    passing = [
        "collector/delete/options",  # the audit log
        "collector/restart/switched-off",  # the Deployment
        "collector/workers/mass-expiry-five-workers",
        "collector/retries/outage",  # a refusal by policy
        "collector/edits/ttl-raised",  # no webhook, beside cases with it
        "collector/phases/in-transition",  # no job controller
        "admission/queues/must-be-a-leaf",
        "admission/default-ttl/given",
        "scheduler/queue/window",  # a scheduler of its own
    ]
    known = "scheduler/order/submitted-urgency"
    run = cluster.run_as_kind(*passing, known)
    outcomes = {case.id: case.outcome for case in run.cases}
    assert (run.error, outcomes) == (None, dict.fromkeys(passing, "passed") | {known: "known"})
