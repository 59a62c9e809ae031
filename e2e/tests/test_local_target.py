"""--target local, as its users run it."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from live_support import Vcspec, eventually

from vcspec.cases.loader import builtin_cases
from vcspec.resources import FIXTURES
from vcspec.runner.execute import why_not_applicable
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target, profile_of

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
    spec, cases = TargetSpec("local", settings=settings, timeout=120), builtin_cases()
    with open_target(spec) as target:
        profile = profile_of(spec, target)
        skipped = {case.id for case in cases if why_not_applicable(case, target.info, profile)}
    assert sorted(skipped) == (FIXTURES / "not-applicable" / f"{listed}.txt").read_text().split()
    subjects = [case.scenario.subject for case in cases if case.id not in skipped]
    assert len(subjects) >= 40
    assert subjects.count("collector") >= 15
    assert subjects.count("scheduler") >= 10


def test_a_collector_that_deletes_early_breaks_the_deadline(tmp_path):
    cases = ["collector/deadline/exact", "collector/ttl/unset"]
    run = local(tmp_path, *cases, *faulty("--early=0.9")).finish()
    assert run.status == 1, run.output
    assert list(run.outcomes.values()) == ["failed", "passed"]
    assert "TTL-DEADLINE: " in run.output
    assert run.cases[cases[0]]["failure"]["expected"] == ["report kept"]
    assert not leavings(run)


def test_the_audit_log_shows_polling_and_a_careless_delete(tmp_path):
    cases = ["collector/deadline/no-polling", "collector/delete/options"]
    run = local(tmp_path, *cases, *faulty("--polls", "--careless")).finish()
    assert run.status == 1, run.output
    assert run.cases[cases[0]]["failure"]["expected"] == ["reads of report: 0"]
    assert "delete of report: uid=none, propagation=Background" in run.output


def test_a_collector_that_is_switched_off_fails_for_what_it_keeps(tmp_path):
    case = "collector/deadline/exact"
    run = local(tmp_path, case, "--set", SWITCHED_OFF, "--set", "tolerance=2s").finish()
    assert run.status == 1, run.output
    assert "TTL-DEADLINE: " in run.output
    assert run.cases[case]["failure"]["expected"] == ["report gone"]


def test_a_component_that_dies_is_exit_3_and_no_verdict(tmp_path):
    run = local(tmp_path, "collector/deadline")
    os.kill(eventually(lambda: collector_of(run)), signal.SIGKILL)
    assert run.finish().status == 3
    assert "collector was killed by signal 9" in run.output
    assert "failed" not in run.outcomes.values()
    assert not leavings(run)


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
