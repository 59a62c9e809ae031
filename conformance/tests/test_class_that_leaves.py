"""A user's class runs in our process, and must not decide its exit status."""

import os
import signal
import subprocess
import sys

import pytest
from commandline import FAILS, PASSES, VCSPEC, eventually, write_cases

CLASS = """
import atexit, ctypes, os, resource, signal, sys, threading, time
from vcspec_reference import SchedulingQueue

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
{at_import}

class Queue(SchedulingQueue):
    def add(self, pod):
        {in_add}
        super().add(pod)
"""
TARGET = "python:mine:Queue"
RUN = [*VCSPEC, "run", "cases", "--target", TARGET]
PYTEST = [sys.executable, "-m", "pytest", "cases", "-k", "a.yaml", "--vcspec-target", TARGET]
WAITS = """try:
            open("waiting", "w").close()
            time.sleep(300)
        finally:
            time.sleep(1)
            open("cleaned-up", "w").close()"""


def start(folder, command, in_add="pass", at_import="", case=PASSES):
    (folder / "mine.py").write_text(CLASS.format(in_add=in_add, at_import=at_import))
    write_cases(folder, a=case)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, cwd=folder, text=True, start_new_session=True, **pipes)


def finish(process, typed=""):
    try:
        output, _ = process.communicate(typed, timeout=120)
    finally:
        process.kill()
    return process.returncode, output


@pytest.mark.parametrize(
    ("way", "told"),
    [
        ("os._exit(0)", "exited with status 0"),
        ("os._exit(1)", "exited with status 1"),
        ("threading.Thread(target=os._exit, args=[0]).start(); time.sleep(60)", "status 0"),
        ("ctypes.CDLL(None).exit(0)", "exited with status 0"),
        ("os.execvp('true', ['true'])", "exited with status 0"),
        ("os.abort()", "was killed by signal 6"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "was killed by signal 9"),
    ],
)
def test_a_class_that_ends_the_process_is_status_3(tmp_path, way, told):
    status, output = finish(start(tmp_path, RUN, way))
    assert status == 3
    assert f"{told} before vcspec had finished" in output


@pytest.mark.parametrize(
    "command",
    [
        [*RUN, "-n2"],
        [*VCSPEC, "fuzz", f"--target={TARGET}"],
        [*VCSPEC, "fuzz", f"--target={TARGET}", "-n2"],
        [*VCSPEC, "diff", "reference", TARGET],
        [*VCSPEC, "profile", TARGET],
        PYTEST,
        [sys.executable, "-c", f"import pytest; raise SystemExit(pytest.main({PYTEST[3:]}))"],
    ],
    ids=["run-n2", "fuzz", "fuzz-n2", "diff", "profile", "pytest", "pytest.main"],
)
def test_it_is_so_under_every_command(tmp_path, command):
    assert finish(start(tmp_path, command, "os._exit(0)"))[0] == 3


@pytest.mark.parametrize("command", [RUN, PYTEST], ids=["run", "pytest"])
def test_leaving_on_import_is_status_3(tmp_path, command):
    status, output = finish(start(tmp_path, command, at_import="os._exit(0)"))
    assert status == 3
    assert "no verdict" in output


def test_leaving_under_xdist_is_a_failure(tmp_path):
    assert finish(start(tmp_path, [*PYTEST, "-n1"], "os._exit(0)"))[0] in (1, 3)


@pytest.mark.parametrize("command", [RUN, PYTEST], ids=["run", "pytest"])
@pytest.mark.parametrize(("case", "status"), [(PASSES, 0), (FAILS, 1)], ids=["passes", "fails"])
def test_leaving_after_the_verdict_does_not_change_it(tmp_path, command, case, status):
    process = start(tmp_path, command, at_import="atexit.register(os._exit, 0)", case=case)
    assert finish(process)[0] == status


@pytest.mark.parametrize("command", [RUN, PYTEST], ids=["run", "pytest"])
def test_sys_exit_outside_any_step_is_status_3(tmp_path, command):
    leaves = "SchedulingQueue.version = type('V', (), {'__str__': lambda _: sys.exit(0)})()"
    assert finish(start(tmp_path, command, at_import=leaves))[0] == 3


@pytest.mark.parametrize(
    ("command", "send", "number", "status"),
    [
        (RUN, os.killpg, signal.SIGINT, 3),
        (RUN, os.kill, signal.SIGINT, 3),
        (RUN, os.kill, signal.SIGTERM, 3),
        (RUN, os.killpg, signal.SIGHUP, 3),
        (PYTEST, os.killpg, signal.SIGINT, 2),
        (PYTEST, os.kill, signal.SIGTERM, -signal.SIGTERM),
    ],
    ids=["ctrl-c", "int", "term", "hangup", "pytest-ctrl-c", "pytest-term"],
)
def test_a_signal_interrupts_the_class_once(tmp_path, command, send, number, status):
    process = start(tmp_path, command, WAITS)
    assert eventually((tmp_path / "waiting").exists, seconds=60)
    send(process.pid, number)
    ended, output = finish(process)
    assert ended == status
    assert "no verdict" not in output
    assert (tmp_path / "cleaned-up").exists() == (status > 0)


def test_pdb_works_in_the_class(tmp_path):
    status, output = finish(start(tmp_path, PYTEST, "breakpoint()"), "p 6 * 7000\nc\n")
    assert status == 0
    assert "42000" in output
