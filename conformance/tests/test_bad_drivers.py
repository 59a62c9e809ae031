"""Whatever a driver does wrong is shown with the evidence, and leaves no process behind."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from commandline import FAILS, PASSES, eventually, finish, is_running, run, start, write_cases

from vcspec.targets.process import Broken, LineProcess

DRIVER = Path(__file__).with_name("unruly_driver.py")
DIED = (1, {"a": "passed", "b": "failed", "c": "passed"})
BROKE_OFF = (3, {"a": "passed", "b": "error"})


def driver(fault, **hello):
    return "--target=exec:" + shlex.join([sys.executable, str(DRIVER), fault, json.dumps(hello)])


@pytest.fixture
def folder(tmp_path):
    write_cases(tmp_path, a=PASSES, b=PASSES.replace("web", "bad"), c=PASSES)
    yield tmp_path
    pids = [int(path.name) for path in tmp_path.glob("pids/*")]
    eventually(lambda: not any(map(is_running, pids)), seconds=2)
    left = list(filter(is_running, pids))
    for pid in left:
        os.kill(pid, signal.SIGKILL)
    assert not left


def test_a_driver_that_asks_for_a_restart_gets_a_new_process_for_each_case(folder):
    ran = run(folder, "cases", driver("none"))
    assert (ran.status, set(ran.outcomes.values())) == (0, {"passed"})
    assert len(list(folder.glob("pids/*"))) == 6


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("crash", "exited with status 7"),
        ("quit", "exited with status 0"),
        ("killed", "was killed by signal 9"),
        ("hang", "gave no reply within 3 s"),
        ("endless-line", "wrote a line of over 16 MiB"),
        ("junk", r"reply     \x1b[2Jstarting up"),
        ("not-utf-8", "something other than a JSON object"),
        ("not-an-object", "something other than a JSON object"),
        ("no-state", "state: missing"),
        ("partial-state", "backoff: Field required"),
        ("wrong-type", "active: Input should be a valid list"),
        ("wrong-among", "among: should be a list of names"),
        ("short-among", "among: lacks 'bad'"),
        ("error", "the queue is on fire"),
    ],
)
def test_a_fault_is_shown_with_request_and_stderr_and_earlier_results_are_kept(
    folder, fault, cause
):
    ran = run(folder, "cases", driver(fault), *(["--timeout=3"] if fault == "hang" else []))
    assert (ran.status, ran.outcomes) == (DIED if fault in ("crash", "hang") else BROKE_OFF)
    assert cause in ran.output
    assert 'request   {"verb": "add", "pod": "bad"' in ran.output
    assert "stderr    last words" in ran.output
    assert "\x1b" not in ran.output


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("endless-lines", "wrote more than one line in reply"),
        ("endless-stderr", "gave no reply within 3 s"),
        ("answers-twice", "answered twice"),
    ],
)
def test_too_much_output_is_an_error_with_a_short_message(folder, fault, cause):
    ran = run(folder, "cases", driver(fault), "--timeout=3")
    assert (ran.status, ran.outcomes) == (DIED if fault == "endless-stderr" else BROKE_OFF)
    assert cause in ran.output
    assert len(ran.output) < 3000


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("--target=exec:./absent", "cannot be started: No such file or directory"),
        ("--target=exec:cases/a.yaml", "cannot be started: Permission denied"),
        ("--target=exec:true", "exited with status 0"),
        ("--target=exec:echo hello", "something other than a JSON object"),
        (driver("none", protocol=2), 'must have "protocol": 1'),
        (driver("none", version=None), "version: Input should be a valid string"),
    ],
    ids=["missing", "not-executable", "silent", "no-driver", "newer-protocol", "no-version"],
)
def test_a_driver_that_does_not_say_hello_runs_nothing(folder, target, cause):
    ran = run(folder, "cases", target)
    assert (ran.status, ran.outcomes) == (3, {})
    assert cause in ran.output


@pytest.mark.parametrize(
    ("ending", "how"),
    [
        *((f"kill -s {name} $$", None) for name in ("KILL", "TERM", "INT", "HUP")),
        ("exit 0", None),
        ("exit 137", None),  # how a wrapper, such as `docker run`, tells of SIGKILL
        ("exec sleep 300 >&-", None),
        ("exit 2", "crash"),
        ("ulimit -c 0; kill -s SEGV $$", "crash"),
    ],
)
def test_a_driver_that_leaves_or_is_stopped_from_outside_has_not_crashed(ending, how):
    process = LineProcess(["sh", "-c", ending], 60, {})
    with pytest.raises(Broken) as broken:
        process.reply()
    process.end(patient=False)
    assert broken.value.how == how


def test_a_failure_stays_one_when_the_driver_breaks_down_later(folder):
    write_cases(folder, a=FAILS)
    ran = run(folder, "cases", driver("junk"))
    assert (ran.status, ran.outcomes) == (1, {"a": "failed", "b": "error"})


def test_a_driver_must_report_what_it_offers(folder):
    ran = run(folder, "cases", driver("none", offers={"queue": ["add", "gauges"]}))
    assert (ran.status, ran.outcomes) == (3, {"a": "error"})
    assert "state.gauges: missing, although the driver offers 'gauges'" in ran.output


def test_a_crash_is_never_a_known_failure(folder):
    (folder / "known.yaml").write_text("known_failures: [{case: b, defect: crashes}]")
    ran = run(folder, "cases", driver("crash"), "--known-failures=known.yaml")
    assert (ran.status, ran.outcomes) == DIED


def test_a_crash_in_one_worker_process_fails_the_whole_run(folder):
    ran = run(folder, "cases", driver("crash"), "-n2")
    assert (ran.status, ran.outcomes) == DIED


@pytest.mark.parametrize(
    ("send", "number", "jobs"),
    [
        (os.killpg, signal.SIGINT, 1),
        (os.killpg, signal.SIGINT, 2),
        (os.kill, signal.SIGTERM, 1),
        (os.kill, signal.SIGTERM, 2),
        (os.killpg, signal.SIGTERM, 2),
        (os.killpg, signal.SIGHUP, 1),
    ],
    ids=["ctrl-c", "ctrl-c-n2", "term", "term-n2", "term-group-n2", "hangup"],
)
def test_an_interrupted_run_is_exit_3_and_ends_a_driver_that_hangs(folder, send, number, jobs):
    process = start(folder, "cases", driver("hang"), f"-n{jobs}", "--timeout=200")
    assert eventually((folder / "hanging").exists)
    send(process.pid, number)
    ran = finish(folder, process)
    assert (ran.status, ran.report["error"]) == (3, "interrupted")
    assert "b" not in ran.outcomes
    assert jobs > 1 or ran.outcomes == {"a": "passed"}


def test_a_driver_that_nothing_closed_is_ended_with_all_that_it_started(folder):
    command = [sys.executable, str(DRIVER), "none", "{}"]
    script = f"from vcspec.targets.driver import DriverTarget; DriverTarget({command!r}, 60)"
    subprocess.run([sys.executable, "-c", script], cwd=folder, check=True)
    assert len(list(folder.glob("pids/*"))) == 2  # the fixture looks for them
