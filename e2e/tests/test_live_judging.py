"""A slow machine gives another attempt, never a verdict."""

import time
from contextlib import ExitStack, closing, nullcontext, suppress
from unittest.mock import Mock

import pytest
from live_support import eventually, serving, write_kubeconfig

from vcspec.base import Given
from vcspec.cases.case import Scenario
from vcspec.cases.loader import select_cases
from vcspec.errors import TargetError
from vcspec.subjects.collector.expect import CollectorExpect
from vcspec.subjects.collector.verbs import CreateJob
from vcspec.targets.base import Brief
from vcspec_e2e.clusters.target import LiveTarget
from vcspec_e2e.kube.clock import Behind, Clock
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects import play
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.base import Controls
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt
from vcspec_e2e.subjects.collector.jobs import BatchJobs
from vcspec_e2e.subjects.collector.subject import Collector

KEPT, GONE = CollectorExpect(kept=["a"]), CollectorExpect(gone=["a"])


class Judge(Attempt):
    lasting, perform = CollectorAttempt.lasting, None


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    config = tmp_path_factory.mktemp("judging") / "config"
    with (
        serving(lambda request: request.answer(200, {})) as server,
        connect("test", write_kubeconfig(config, server)) as api,
    ):
        run = LiveRun(api, tolerance=0.05, skew=0, timeout=1)
        with closing(run.clock):
            yield run


@pytest.fixture
def judge(run, monkeypatch):
    """Of a Job that is `before`, and `after` once the collector has caught up."""

    def judge(step, before, after, stalled=False, overdue=-0.2):
        calm = Mock(side_effect=Behind("stalled") if stalled else None)
        monkeypatch.setattr(run.clock, "require_calm", calm)
        monkeypatch.setattr(run.clock, "require_idle", calm)
        seen = [before]
        attempt = Judge(run, Scenario("collector", Given(), ()), Controls())
        attempt.catch_up = lambda since: seen.append(after)
        state = attempt.judge(
            step,
            run.clock.earliest() - overdue,
            lambda: {"objects": {} if seen[-1] == "gone" else {"a": seen[-1]}},
        )
        return state["objects"].get("a", "gone") + ", doubtfully" * attempt.doubtful

    return judge


def test_a_job_counts_as_kept_only_once_the_collector_has_caught_up(judge):
    assert judge(KEPT, "kept", "gone", overdue=-5) == "gone"


def test_a_job_that_stays_although_the_collector_has_caught_up_is_a_verdict(judge):
    assert judge(GONE, "kept", "kept") == "kept"


def test_a_backlog_at_the_end_of_the_tolerance_is_a_failure_to_be_doubted(judge):
    assert judge(GONE, "kept", "gone") == "kept, doubtfully"


def test_a_first_look_after_the_tolerance_is_no_pass(judge):
    with pytest.raises(Behind, match="before we could look"):
        judge(GONE, "gone", "gone", overdue=1)


@pytest.mark.parametrize(
    ("step", "found", "void"), [(KEPT, "kept", True), (GONE, "kept", True), (KEPT, "gone", False)]
)
def test_a_stall_voids_everything_but_an_early_delete(judge, step, found, void):
    with pytest.raises(Behind, match="stalled") if void else nullcontext():
        assert judge(step, found, found, stalled=True, overdue=-0.5) == found


def test_short_delays_add_up_in_a_case_with_many_jobs():
    jobs = tuple(CreateJob(job=f"job-{number}") for number in range(30))
    attempt = Judge(Mock(tolerance=5), Scenario("collector", Given(), jobs), Controls())
    slow = Mock()
    slow.request.side_effect = lambda *_: time.sleep(0.1) or Mock()
    with closing(Clock(slow, same_clock=True)) as clock:
        clock.require_calm = Mock()
        eventually(lambda: slow.request.call_count > 7)
        with pytest.raises(Behind, match="too busy"):
            clock.require_idle(attempt.started, attempt.bearable_delay)


@pytest.fixture
def collector():
    run = Mock(tolerance=5, unresponsive=None)
    run.api.version = {"minor": "34", "gitVersion": "v1.34.0"}
    collector = Collector(run, Controls(), BatchJobs(), runs_jobs=False)
    collector.turns = Mock(wraps=collector.turns)
    return collector


@pytest.fixture
def attempts(collector, monkeypatch):
    """Whether the attempt that counts was doubtful, and how many were made."""

    def attempts(*doubtful):
        begin = Mock(side_effect=[Mock(doubtful=each) for each in doubtful])
        monkeypatch.setitem(play._BY_SUBJECT, "collector", begin)
        return play.play(collector, Brief("collector", Given(), ())).doubtful, begin.call_count

    return attempts


def test_a_delay_that_does_not_recur_alone_is_no_failure(collector, attempts):
    assert attempts(True, False) == (False, 2)
    assert collector.turns.gen_wlock.call_count == 1


def test_a_collector_has_to_be_proven_late_only_once(collector, attempts):
    assert attempts(True, True) == (True, 2)
    assert attempts(True) == (True, 1)


def test_a_delay_on_a_busy_machine_is_never_a_failure(collector, attempts):
    collector.run.clock.require_idle.side_effect = Behind("too busy")
    with pytest.raises(TargetError, match="too busy"):
        attempts(*[True] * 6)


def test_a_case_that_could_not_keep_up_does_not_end_the_run_before_the_others(
    collector, monkeypatch
):
    cases, ended = select_cases(["collector/ttl/zero", "collector/ttl/unset"]), []

    def play(subject, brief):
        if brief.steps == cases[0].scenario.steps:
            raise TargetError("could not keep up")
        eventually(lambda: ended)
        time.sleep(0.1)
        return Mock(failed=True, replies=[])

    def run(case):
        with suppress(TargetError), target.session(case.scenario):
            pass
        ended.append(case)

    monkeypatch.setattr("vcspec_e2e.clusters.target.play", play)
    collector.run.failed = False
    target = LiveTarget("live", [], (collector, None, None), ExitStack())
    assert [case for case, _ in target.run_each(cases, run)] == cases[::-1]


def test_a_log_names_the_cases_that_it_waits_for_and_those_that_broke(
    collector, monkeypatch, capsys
):
    cases, log = select_cases(["collector/ttl/zero", "collector/ttl/unset"]), []

    def is_awaited():
        log.append(capsys.readouterr().err)
        return "waiting for collector/ttl/zero\n" in "".join(log)

    def play(subject, brief):
        if brief.steps == cases[0].scenario.steps:
            eventually(is_awaited)
            return Mock(failed=False, replies=[])
        raise TargetError("no ready pod")

    def run(case):
        with suppress(TargetError), target.session(case.scenario):
            pass

    monkeypatch.setattr("vcspec_e2e.clusters.target.play", play)
    monkeypatch.setattr("vcspec_e2e.clusters.target._REMINDER", 0.05)
    collector.run.failed = False
    target = LiveTarget("live", [], (collector, None, None), ExitStack())
    assert len(list(target.run_each(cases, run))) == 2
    assert is_awaited()
    assert "collector/ttl/unset could not be run" in "".join(log)
