"""`vcspec stress`, on a Go queue of our own with seeded faults, and on drivers that misbehave."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from vcspec.resources import GO
from vcspec.stress import report
from vcspec.stress.results import Call

SOURCE = Path(__file__).parent / "racy_queue" / "main.go"
ROUNDS = "300"  # each seeded fault shows in one round of ten, or more often


@pytest.fixture
def stress(tmp_path):
    def run(target, *arguments, fault=""):
        file = tmp_path / "stress.json"
        command = [sys.executable, "-m", "vcspec", "stress", "--target", target, *arguments]
        done = subprocess.run(
            [*command, "--report", f"json:{file}"],
            env={**os.environ, "RACY_QUEUE_FAULT": fault},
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
    assert f"FAILED {kind}, in {found['counts'][kind]} of {ROUNDS} rounds" in output
    assert report.GUARANTEES[kind] in output
    (finding,) = (finding for finding in found["findings"] if finding["kind"] == kind)
    assert {"Add", "Pop"} <= {call["name"] for call in finding["history"]}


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
    assert "(*queue).Event()" in found["findings"][0]["found"]
    assert sum("event" in call["name"] for call in found["findings"][0]["history"]) >= 2


@pytest.mark.go
def test_race_is_refused_for_a_driver_built_without_the_detector(stress, queue):
    status, output, _ = stress(queue, "--race")
    assert status == 2
    assert "go build -race" in output


@pytest.mark.go
@pytest.mark.parametrize("fault", ["crash", "deadlock"])
def test_a_crash_or_a_hang_could_not_be_run_and_shows_where(stress, queue, fault):
    status, output, _ = stress(queue, "--timeout", "3", fault=fault)
    assert status == 3
    assert "(*queue).Delete" in output


@pytest.mark.go
def test_a_real_queue_is_raced_whatever_it_then_shows(stress):
    status, output, found = stress("kubernetes-1.34", "--rounds", "500")
    assert status in (0, 1), output
    assert found["work"]["attempts"] > 1000
    # Its known races show now and then. A mistake in the wiring would show in most rounds.
    assert sum(found["counts"].values()) < 100, output


def scripted(tmp_path, *lines):
    """A driver that says hello, and whose stress command prints these lines."""
    hello = {"protocol": 1, "name": "scripted", "version": "1", "offers": {}}
    script = tmp_path / "driver.py"
    script.write_text(
        f"import sys\nlines = {list(map(json.dumps, lines))!r}\n"
        f"print(*(lines if 'stress' in sys.argv else [{json.dumps(hello)!r}]), sep='\\n')\n"
    )
    return f"exec:{shlex.join([sys.executable, str(script)])}"


def progress(findings=(), **work):
    work = {"rounds": 10, "calls": 99, "attempts": 9, "overlaps": 9, **work}
    counts = {finding["kind"]: 1 for finding in findings}
    fixed = {"stress": 1, "race_detector": False}
    return {**fixed, "work": work, "counts": counts, "findings": findings}


@pytest.mark.parametrize(
    ("work", "status", "words"),
    [
        ({}, 0, "nothing found"),
        ({"attempts": 0}, 3, "nothing was verified"),
        ({"overlaps": 0}, 3, "nothing was verified"),
        ({"rounds": 9}, 3, "after 9 of 10 rounds, the driver exited"),
    ],
)
def test_only_a_run_that_did_its_work_passes(stress, tmp_path, work, status, words):
    ended, output, _ = stress(scripted(tmp_path, progress(**work)), "--rounds", "10")
    assert ended == status
    assert words in output


def test_a_crash_after_the_last_round_is_no_pass(stress, tmp_path):
    target = scripted(tmp_path, progress())
    with (tmp_path / "driver.py").open("a") as script:
        script.write("if 'stress' in sys.argv: sys.exit('panic: in the clean-up')\n")
    status, output, _ = stress(target, "--rounds", "10")
    assert status == 3
    assert "panic: in the clean-up" in output


def test_the_last_finding_of_a_kind_is_shown_as_text(stress, tmp_path):
    first, second = (
        progress([{"kind": "lost", "found": text, "round": 1, "history": []}])
        for text in ("the longer one", "\x1b[2J")
    )
    status, output, _ = stress(scripted(tmp_path, first, second), "--rounds", "10")
    assert status == 1
    assert "found     \\x1b[2J" in output
    assert "the longer one" not in output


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


def test_a_history_shows_which_calls_overlapped():
    calls = [
        Call(actor="worker-1", name="Pop", pod="a", began=1, ended=4),
        Call(actor="informer-a", name="Add", pod="a", began=2, ended=3),
        Call(actor="worker-2", name="Pop", began=5),
    ]
    assert list(report.history(calls)) == [
        "worker-1    Pop ...",
        "informer-a  Add a",
        "worker-1    ... Pop gives a",
        "worker-2    Pop ...",
    ]
