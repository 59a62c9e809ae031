"""The core level on queues that are unlike the model: it passes the right and names the wrong."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from commandline import VCSPEC, run

HERE = Path(__file__).parent
ENV = {"PYTHONPATH": os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))}
CORE_CASES = [f"queue/core-{part}" for part in ("events", "gates", "pods", "pop", "retry")]


def fuzz(folder, target, steps, seed=0):
    command = [*VCSPEC, "fuzz", "--level", "core", "--target", target, "--steps", str(steps)]
    command += ["--seed", str(seed)]
    return subprocess.run(
        command, cwd=folder, env=os.environ | ENV, capture_output=True, text=True, timeout=300
    )


def check_passes(folder, target):
    ran = run(folder, "queue", "--level", "core", "--target", target, env=ENV)
    assert ran.status == 0, ran.output
    assert ran.report["verdict"] == "conforms"
    fuzzed = fuzz(folder, target, 2000)
    assert fuzzed.returncode == 0, fuzzed.stdout + fuzzed.stderr


def check_breaks(folder, target, requirement):
    chosen = ["-k", f"core- and {requirement}", "--level", "core"]
    ran = run(folder, "queue", *chosen, "--target", target, env=ENV)
    levels = (case["levels"] for case in ran.report["cases"] if case["outcome"] == "failed")
    assert ran.status == 1, ran.output
    assert requirement in {found["requirement"] for each in levels for found in each["breaches"]}
    for seed in range(6):  # a search ends at its first breach, and a class may break several
        fuzzed = fuzz(folder, target, 20_000, seed)
        assert fuzzed.returncode == 1, fuzzed.stdout + fuzzed.stderr
        if f"{requirement} (core)" in fuzzed.stdout:
            return
    pytest.fail(f"no search named {requirement}")


@pytest.mark.parametrize(
    "name", ["Plain", "NeverParks", "WakesOnEverything", "Secretive", "Jittered"]
)
def test_a_correct_class_passes(tmp_path, name):
    check_passes(tmp_path, f"python:unlike_queues:{name}")


@pytest.mark.parametrize(
    ("name", "requirement"),
    [
        ("GivesUp", "QUEUE-RETRY"),
        ("Spins", "QUEUE-NO-HOT-LOOP"),
        ("Deaf", "QUEUE-EVENT-HEARD"),
        ("NeverRescues", "QUEUE-NOT-STRANDED"),
        ("FirstInFirstOut", "QUEUE-PRIORITY"),
        ("NewestFirst", "QUEUE-NO-STARVATION"),
        ("WakesSixteen", "QUEUE-EVENT-HEARD"),
        ("JoinsNames", "QUEUE-NOT-LOST"),
        ("Subtracts", "QUEUE-PRIORITY"),
        ("Undeleting", "QUEUE-STAYS-DELETED"),
        ("GatesOnlyNewPods", "QUEUE-GATE-HOLDS"),
        ("DropsAfterDone", "QUEUE-NOT-LOST"),
        ("RequeuesOnUpdate", "QUEUE-HANDED-ONCE"),
    ],
)
def test_a_wrong_class_fails_by_the_guarantee_that_it_breaks(tmp_path, name, requirement):
    check_breaks(tmp_path, f"python:unlike_queues:{name}", requirement)


def test_a_queue_that_drops_pods_once_it_is_full_fails(tmp_path):
    target = ["--target", "python:unlike_queues:Bounded", "--level", "core"]
    ran = run(tmp_path, "queue/core-crowds/backlog", *target, env=ENV)
    assert ran.status == 1, ran.output
    assert [broken["requirement"] for broken in ran.report["broken"]] == ["QUEUE-NOT-LOST"]


def test_a_queue_that_is_later_than_allowed_fails(tmp_path):
    target = ["--target", "python:unlike_queues:Secretive", "--level", "core"]
    ran = run(tmp_path, *CORE_CASES, *target, "--late", "100ms", env=ENV)
    assert ran.status == 1, ran.output


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    built = tmp_path_factory.mktemp("plain") / "driver"
    subprocess.run(["go", "build", "-o", built, "main.go"], cwd=HERE / "plain_queue", check=True)
    return f"exec:{shlex.quote(str(built))}"


@pytest.mark.go
def test_a_correct_driver_passes(tmp_path, driver):
    check_passes(tmp_path, driver)


@pytest.mark.go
@pytest.mark.parametrize(
    ("fault", "requirement"),
    [
        ("ignores-gates", "QUEUE-GATE-HOLDS"),
        ("deaf-in-flight", "QUEUE-EVENT-HEARD"),
        ("no-backoff", "QUEUE-NO-HOT-LOOP"),
        ("old-version", "QUEUE-LATEST-VERSION"),
        ("never-closes", "QUEUE-CLOSE-RELEASES"),
    ],
)
def test_a_wrong_driver_fails_by_the_guarantee_that_it_breaks(tmp_path, driver, fault, requirement):
    check_breaks(tmp_path, f"{driver} {fault}", requirement)
