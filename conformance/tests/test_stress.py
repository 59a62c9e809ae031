"""`vcspec stress`, on a Go queue of our own with seeded faults, and on drivers that misbehave."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from vcspec.resources import GO

SOURCE = Path(__file__).parent / "racy_queue" / "main.go"
ROUNDS = "300"  # each seeded fault shows in one round of ten, or more often


@pytest.fixture
def stress(tmp_path):
    def run(target, *arguments, fault="", profile=""):
        file = tmp_path / "stress.json"
        command = [sys.executable, "-m", "vcspec", "stress", "--target", target, *arguments]
        done = subprocess.run(
            [*command, "--report", f"json:{file}"],
            env={**os.environ, "RACY_QUEUE_FAULT": fault, "RACY_QUEUE_PROFILE": profile},
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr
        found = json.loads(file.read_text()) if file.exists() else None
        return done.returncode, done.stdout + done.stderr, found

    return run


def build(folder, *flags):
    command = ["go", "build", "-trimpath", *flags, "-o", str(folder / "driver"), str(SOURCE)]
    subprocess.run(command, cwd=GO / "kit", check=True)
    return f"exec:{shlex.quote(str(folder / 'driver'))}"


@pytest.fixture(scope="module")
def queue(tmp_path_factory):
    return build(tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def queue_with_detector(tmp_path_factory):
    return build(tmp_path_factory.mktemp("race"), "-race")


@pytest.mark.go
@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        ("requeue-before-done", "lost"),
        ("remove-after-peek", "handed-out-twice"),
        ("update-races-pop", "second-copy"),
        ("wait-after-check", "left-waiting"),
        ("park-after-check", "left-parked"),
        ("mark-after-check", "stuck-in-flight"),
        ("no-flush", "left-waiting"),
        ("pop-spins", "never-blocks"),
        ("close-wakes-nobody", "never-closes"),
    ],
)
def test_a_seeded_fault_is_caught_with_its_history(stress, queue, fault, kind):
    status, output, found = stress(queue, "--rounds", ROUNDS, fault=fault)
    assert status == 1
    findings = [finding for finding in found["findings"] if finding["kind"] == kind]
    assert sum(finding["rounds"] for finding in findings) == found["counts"][kind]
    finding = findings[0]
    assert f"FAILED {finding['name']}, in {finding['rounds']} of {ROUNDS} rounds" in output
    assert f"{finding['requirement']}: new" in output
    assert f"\n  {finding['guarantee']}\n" in output
    assert "informer-a  " in output
    assert {"Add", "Pop"} <= {call["name"] for call in finding["history"]}


@pytest.mark.go
@pytest.mark.parametrize(("profile", "defect"), [("volcano", "requeue-outruns-done"), ("", None)])
def test_only_a_race_that_its_release_has_is_known(stress, queue, profile, defect):
    _, output, found = stress(queue, "--rounds=1000", fault="requeue-before-done", profile=profile)
    defects = {finding["name"]: finding["defect"] for finding in found["findings"]}
    assert defects["queue/lost by a return that raced Pop"] == defect
    assert defects["queue/left-parked"] is None  # which this slip also causes, and no release does
    assert f"QUEUE-NOT-LOST: {f'known: {defect}' if defect else 'new'}" in output


@pytest.mark.go
def test_the_mended_queue_is_quiet(stress, queue):
    status, output, found = stress(queue, "--rounds", "2000")
    assert (status, found["findings"]) == (0, []), output
    assert found["work"]["attempts"] > 2000


@pytest.mark.go
def test_a_slow_queue_is_not_a_finding(stress, queue):
    status, output, _ = stress(queue, "--rounds", "300", fault="slow")
    assert status == 0, output


@pytest.mark.go
def test_the_race_detector_is_quiet_on_the_mended_queue(stress, queue_with_detector):
    status, output, _ = stress(queue_with_detector, "--race", "--rounds", "500")
    assert status == 0, output
    assert "race detector on" in output


@pytest.mark.go
def test_a_data_race_comes_with_its_stacks_and_history(stress, queue_with_detector):
    status, _, found = stress(
        queue_with_detector, "--race", "--rounds", "500", fault="unlocked-counter"
    )
    assert (status, list(found["counts"])) == (1, ["data-race"])
    assert found["findings"][0]["name"] == "queue/data-race in main.(*queue).Event"
    assert "(*queue).Event()" in found["findings"][0]["found"]
    assert sum("event" in call["name"] for call in found["findings"][0]["history"]) >= 2


@pytest.mark.go
def test_race_is_refused_for_a_driver_built_without_the_detector(stress, queue):
    status, output, _ = stress(queue, "--race")
    assert status == 2
    assert "go build -race" in output


@pytest.mark.go
@pytest.mark.parametrize("fault", ["crash", "deadlock"])
def test_a_crash_or_a_deadlock_is_a_finding_and_the_run_goes_on(stress, queue, fault):
    status, output, found = stress(queue, "--rounds", "500", fault=fault)
    assert (status, list(found["counts"])) == (1, [fault])
    assert found["counts"][fault] > 1
    assert "(*queue).Delete" in output


@pytest.mark.go
def test_a_round_that_never_ends_could_not_be_run_and_shows_where(stress, queue):
    status, output, _ = stress(queue, "--timeout", "2", fault="endless")
    assert status == 3
    assert "(*queue).Delete" in output


@pytest.mark.go
@pytest.mark.parametrize("target", ["kubernetes-1.34", "volcano"])
def test_a_release_has_only_its_known_races(stress, target):
    status, output, found = stress(target, "--rounds", "1500")
    assert (status, found["verdict"]) == (0, "no new failures"), output
    assert list(found["subjects"]) == ["queue", *["scheduler"] * (target == "volcano")]
    for subject, work in found["subjects"].items():
        assert work["attempts"] > 2 * work["rounds"]
        # Its known races show now and then. A mistake in the wiring would show in most rounds.
        wrong = sum(each["rounds"] for each in found["findings"] if each["subject"] == subject)
        assert wrong < work["rounds"] / 2, output


def scripted(tmp_path, *lines):
    """A driver that says hello, and whose stress command prints these lines."""
    hello = {"protocol": 1, "name": "scripted", "version": "1", "offers": {}}
    hello["commands"] = {"stress": ["queue"]}
    script = tmp_path / "driver.py"
    script.write_text(
        f"import sys\nlines = {list(map(json.dumps, lines))!r}\n"
        f"print(*(lines if 'stress' in sys.argv else [{json.dumps(hello)!r}]), sep='\\n')\n"
    )
    return f"exec:{shlex.join([sys.executable, str(script)])}"


def summary(findings=(), **more):
    work = {"rounds": 10, "calls": 99, "attempts": 9, "overlaps": 9}
    return {"stress": 2, "work": work, "subjects": {"queue": work}, "findings": findings, **more}


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        (summary(done=True), 0, "no new failures"),
        (summary(done=True, error="nothing was verified"), 3, "nothing was verified"),
        (summary(), 3, "after 10 rounds, the driver exited"),
        (summary(done=True, stress=1), 3, "no stress command that this vcspec can read"),
    ],
)
def test_only_a_run_that_did_its_work_passes(stress, tmp_path, line, status, words):
    ended, output, _ = stress(scripted(tmp_path, line), "--rounds", "10")
    assert ended == status
    assert words in output


def test_a_finding_is_shown_as_text_and_outlasts_a_driver_that_breaks_off(stress, tmp_path):
    words = dict.fromkeys(("name", "kind", "guarantee", "found"), "\x1b[2J")
    finding = {**words, "subject": "queue", "requirement": "QUEUE-NOT-LOST", "rounds": 1}
    finding |= {"round": 1, "history": [], "told": ["\x1b[2J"]}
    status, output, _ = stress(scripted(tmp_path, summary([finding])), "--rounds", "10")
    assert status == 1
    assert "found     \\x1b[2J" in output
    assert "\x1b" not in output


def test_a_driver_without_the_command_could_not_be_run(stress):
    driver = "exec:" + shlex.join(["sh", "-c", '"$0" -m vcspec serve', sys.executable])
    status, output, _ = stress(driver)
    assert status == 3
    assert "has no stress command" in output


@pytest.mark.parametrize("target", ["reference", "local", "python:a:B", "volcan", "exec:"])
def test_a_target_without_go_code_is_bad_usage(stress, target):
    status, output, found = stress(target)
    assert (status, found) == (2, None)
    assert "exec:" in output
