"""The rules judge a live scheduler, also where no expectation looks."""

import shlex
import sys
from pathlib import Path

import pytest
from live_support import Vcspec

pytestmark = pytest.mark.live

SCHEDULER = Path(__file__).with_name("faulty_scheduler.py")
CROWDED = """\
title: Three pods want the room of two
covers: [SCHED-NO-OVERCOMMIT]
by_rules: true
steps: [add_node: {node: small, cpu: 2}, submit_pod: pod-1..3]
"""
# No expectation of these cases would show the fault.
BROKEN = {
    "scheduler/guarantees/short-outage": "SCHED-KEEPS-TRYING",
    "scheduler/guarantees/room-is-used": "SCHED-BIND",
    "scheduler/guarantees/gate-stays": "SCHED-GATES",
    "crowded": "SCHED-NO-OVERCOMMIT",
}


def judged(folder, cases, *faults):
    (folder / "crowded.yaml").write_text(CROWDED)
    command = [sys.executable, str(SCHEDULER), "--kubeconfig={kubeconfig}", "--name={name}"]
    options = ["--level=core", "--late=2s", f"--set=scheduler={shlex.join([*command, *faults])}"]
    chosen = [folder / "crowded.yaml" if case == "crowded" else case for case in cases]
    return Vcspec(folder, "run", "--target=local", *chosen, *options).finish()


def test_a_correct_scheduler_exercises_each_rule_and_passes(tmp_path):
    run = judged(tmp_path, BROKEN)
    assert run.outcomes == dict.fromkeys(BROKEN, "passed"), run.output
    assert [case for case in BROKEN if BROKEN[case] not in run.cases[case]["exercised"]] == []


@pytest.mark.parametrize(
    ("faults", "cases"),
    [
        (["--retries-after=3600", "--ignores-gates"], list(BROKEN)[:3]),
        (["--overcommits=1"], ["crowded"]),
    ],
    ids=["gives-up", "overcommits"],
)
def test_a_wrong_scheduler_breaks_the_right_guarantee(tmp_path, faults, cases):
    run = judged(tmp_path, cases, *faults)
    assert run.status == 1, run.output
    found = {case: list(run.cases[case]["broken"]) for case in cases}
    assert found == {case: [BROKEN[case]] for case in cases}, run.output
