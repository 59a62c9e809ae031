"""--target local, as its users run it."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from live_support import Vcspec, cases_that_apply, eventually

from vcspec.reports import terminal
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec_e2e.clusters.local.plane import free_ports
from vcspec_e2e.subjects import play

pytestmark = pytest.mark.live

HERE = Path(__file__).parent
SWITCHED_OFF = "controller=kube-controller-manager --controllers=serviceaccount-controller"


def local(folder, *arguments):
    return Vcspec(folder, "run", "--target", "local", *arguments)


def faulty(*faults):
    command = shlex.join([sys.executable, str(HERE / "faulty_collector.py"), *faults])
    return ["--set", f"controller={command}", "--set", "jobs=batch"]


def processes_of(run):
    """Each has the run's folder on its command line."""
    listing = subprocess.run(["ps", "-eww", "-o", "pid=,args="], capture_output=True, text=True)
    lines = (line.split(None, 1) for line in listing.stdout.splitlines())
    return {int(pid): command for pid, command in lines if str(run.scratch) in command}


def collector_of(run):
    found = processes_of(run).items()
    return next((pid for pid, command in found if "collector.kubeconfig" in command), None)


def leavings(run):
    return [*processes_of(run).values(), *run.scratch.iterdir()]


@pytest.mark.parametrize(
    ("listed", "settings"),
    [("local", {}), ("local-with-crds", {"manifests": [str(HERE / "data")]})],
)
def test_exactly_the_listed_cases_do_not_apply(listed, settings):
    applying = cases_that_apply(TargetSpec("local", settings=settings, timeout=120), listed)
    subjects = [case.scenario.subject for case in applying]
    assert subjects.count("collector") >= 50
    assert subjects.count("scheduler") >= 30


def test_a_collector_that_deletes_early_breaks_the_deadline(tmp_path):
    cases = ["collector/deadline/exact", "collector/ttl/unset"]
    run = local(tmp_path, *cases, *faulty("--early=0.9")).finish()
    assert run.status == 1, run.output
    assert list(run.outcomes.values()) == ["failed", "passed"]
    assert "TTL-DEADLINE (exact): " in run.output
    assert run.cases[cases[0]]["failure"]["expected"] == ["report kept"]
    assert not leavings(run)


@pytest.mark.parametrize(
    "caught",
    [
        {
            "--longest-ttl=86399": ("guarantees/long-ttls", "TTL-NEVER-EARLY"),
            "--gives-up-on=0": ("retries/outage", "TTL-KEEPS-TRYING"),
            "--skips-ahead": ("guarantees/watch-expired", "TTL-IN-TIME"),
        },
        {
            "--local-time": ("deadline/exact", "TTL-NEVER-EARLY"),
            "--first-page": ("guarantees/backlog", "TTL-SURVIVES-RESTART"),
            "--watches-once": ("guarantees/watch-closed", "TTL-IN-TIME"),
        },
    ],
    ids=" ".join,
)
def test_the_rules_alone_catch_what_real_controllers_get_wrong(tmp_path, caught):
    """Several faults share a control plane. Each shows in one case, and not in the others."""
    wanted = {f"collector/{case}": requirement for case, requirement in caught.values()}
    run = local(tmp_path, *wanted, "--level=core", "--late=3s", *faulty(*caught)).finish()
    assert run.status == 1, run.output
    assert [case for case in wanted if wanted[case] not in run.cases[case]["broken"]] == []


def test_a_collector_whose_clock_is_ahead_by_no_more_than_the_skew_passes(tmp_path):
    ahead = ["collector/deadline/exact", *faulty("--early=0.5")]
    assert local(tmp_path, *ahead, "--set", "skew=100ms").finish().status == 1
    assert local(tmp_path, *ahead, "--set", "skew=600ms").finish().status == 0


def test_someone_elses_controller_gets_only_its_own_flags_and_time_to_start(tmp_path):
    cases = ["collector/restart/deadlines-stay", "collector/retries/delete-reads-again"]
    theirs = faulty("--strict", "--kubeconfig={kubeconfig}", "--starts-in=6")
    run = local(tmp_path, *cases, "collector/workers/stalled-delete", *theirs).finish()
    assert list(run.outcomes.values()) == ["passed", "passed", "not_applicable"], run.output


def test_a_case_that_stops_the_collector_has_one_of_its_own_and_no_other_takes_its_jobs(tmp_path):
    cases = ["collector/restart/switched-off", "collector/guarantees/not-expired"]
    run = local(tmp_path, *cases, "--set", f"logs={tmp_path / 'logs'}").finish()
    assert list(run.outcomes.values()) == ["passed", "passed"], run.output
    assert len(list((tmp_path / "logs").glob("collector*.log"))) >= 2


def test_a_controller_with_arguments_is_never_started_twice_at_once(tmp_path):
    cases = ["collector/restart/switched-off", "collector/guarantees/watch-closed"]
    (port,) = free_ports(1)
    holds_a_port = f"kube-controller-manager --bind-address=127.0.0.1 --secure-port={port}"
    run = local(tmp_path, *cases, "--set", f"controller={holds_a_port}").finish()
    assert list(run.outcomes.values()) == ["passed", "passed"], run.output


def test_a_collector_that_retries_without_a_pause_breaks_the_retry_delay(tmp_path):
    case = "collector/retries/keeps-doubling"
    run = local(tmp_path, case, *faulty("--retries-after=0")).finish()
    assert run.status == 1, run.output
    assert run.cases[case]["failure"]["expected"][0].startswith("reads of report")


def test_a_collector_that_trusts_its_cache_breaks_the_fresh_read(tmp_path):
    case = "collector/stale-cache/ttl-removed"
    run = local(tmp_path, case, *faulty("--careless")).finish()
    assert run.status == 1, run.output
    assert "report kept" in run.cases[case]["failure"]["expected"]


def test_a_look_just_before_a_deadline_keeps_up_with_no_other_case_beside_it(tmp_path):
    case = "collector/stale-cache/ttl-raised"
    run = local(tmp_path, case).finish()
    assert run.outcomes == {case: "passed"}, run.output


def test_the_proxy_shows_polling_and_a_careless_delete(tmp_path):
    cases = ["collector/deadline/no-polling", "collector/delete/options"]
    run = local(tmp_path, *cases, *faulty("--polls", "--careless")).finish()
    assert run.status == 1, run.output
    assert run.cases[cases[0]]["failure"]["expected"] == ["reads of report: 0"]
    assert "delete of report: uid=none, propagation=Background" in run.output


def test_a_collector_that_is_switched_off_fails_for_what_it_keeps(tmp_path):
    case = "collector/deadline/exact"
    run = local(tmp_path, case, "--set", SWITCHED_OFF, "--late", "1s").finish()
    assert run.status == 1, run.output
    assert "may be 1s late; to allow more, give --late" in run.output
    assert "--late 1s" in run.cases[case]["replay"]
    assert "TTL-DEADLINE (exact): " in run.output
    assert run.cases[case]["failure"]["expected"] == ["report gone"]


def test_a_component_that_dies_is_exit_3_and_no_verdict(tmp_path):
    run = local(tmp_path, "collector/deadline")
    os.kill(eventually(lambda: collector_of(run)), signal.SIGKILL)
    assert run.finish().status == 3
    assert "collector was killed by signal 9" in run.output
    assert "failed" not in run.outcomes.values()
    assert not leavings(run)


def test_a_component_that_cannot_start_is_reported_with_the_end_of_its_log(tmp_path):
    run = local(tmp_path, "collector/ttl/zero", *faulty("--strict")).finish()
    assert run.status == 3
    assert "collector exited with status 2; its log ends:" in run.output
    assert "unknown flags: ['--leader-elect=false'" in run.output


def test_a_run_that_is_killed_takes_its_control_plane_with_it(tmp_path):
    run = local(tmp_path, "collector/deadline")
    eventually(lambda: collector_of(run))
    run.process.kill()
    run.finish()
    eventually(lambda: not processes_of(run))
    assert not list(run.scratch.rglob("*.kubeconfig"))


def test_volcanos_controller_without_its_crd_is_exit_3(tmp_path):
    run = local(tmp_path, "--set", "controller=vc-controller-manager").finish()
    assert run.status == 3
    assert "needs the CRD jobs.batch.volcano.sh" in run.output
    assert not leavings(run)


def test_an_attempt_that_acts_far_ahead_still_waits_for_the_retries_that_are_due(monkeypatch):
    """A busy machine uses up the first attempts, and the last ones lead by more than --late."""
    monkeypatch.setattr(play, "ATTEMPTS", [(4000, True)] * 6)
    spec = TargetSpec("local", timeout=120, late=2000)
    run = run_cases(RunOptions(spec=spec, selectors=["collector/retries/success-resets"]))
    assert [case.outcome for case in run.cases] == ["passed"], terminal.render(run)
