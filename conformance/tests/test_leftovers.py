"""However vcspec is stopped, no process that it started stays."""

import os
import signal
import subprocess

import pytest
from commandline import VCSPEC, eventually, is_running

STARTS_A_CHILD = "trap '' INT TERM HUP\nsleep 300 &\ntouch pids/$$ pids/$! pids/$PPID\n"
SPINS = "while :; do :; done\n"
KEEPS_THE_LOCK = """
import ctypes, os
from vcspec_reference import SchedulingQueue

class Queue(SchedulingQueue):
    def add(self, pod):
        open(f"pids/{os.getpid()}", "w").close()
        ctypes.PyDLL(None).sleep(300)
"""


@pytest.fixture
def folder(tmp_path):
    """A process that must not stay leaves a file in pids/ that is named for it."""
    (tmp_path / "pids").mkdir()
    yield tmp_path
    for pid in running(tmp_path):
        os.kill(pid, signal.SIGKILL)


def running(folder):
    return [int(path.name) for path in folder.glob("pids/*") if is_running(path.name)]


def none_stays(folder):
    return any(folder.glob("pids/*")) and eventually(lambda: not running(folder), seconds=10)


def script(path, text):
    path.write_text(f"#!/bin/sh\ncd '{path.parent}'\n{text}")
    path.chmod(0o755)


def start(folder, *arguments, env=None):
    return subprocess.Popen(
        [*VCSPEC, *arguments],
        cwd=folder,
        env={**os.environ, **(env or {})},
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )


@pytest.mark.parametrize("command", ["run queue", "fuzz -n2"])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_sigkill_ends_workers_and_a_driver_that_spins_with_its_children(folder, command, send):
    (folder / "hello").write_bytes(subprocess.check_output([*VCSPEC, "serve"], input=b""))
    stuck = f"{STARTS_A_CHILD}cat hello\nread -r _ || exit\ntouch stuck\n{SPINS}"
    script(folder / "driver", stuck)
    process = start(folder, *command.split(), "--target=exec:./driver", "--timeout=200")
    assert eventually((folder / "stuck").exists, seconds=60)
    send(process.pid, signal.SIGKILL)
    process.wait()
    assert none_stays(folder)


@pytest.mark.parametrize(("name", "status"), [("INT", 3), ("TERM", 3), ("KILL", -9)])
def test_a_signal_in_the_moment_that_a_driver_starts_ends_the_driver(folder, name, status):
    script(folder / "driver", f": > pids/$$\nkill -s {name} $PPID\nexec sleep 300\n")
    assert start(folder, "run", "queue/backoff", "--target=exec:./driver").wait(60) == status
    assert none_stays(folder)


@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 3), (signal.SIGKILL, -9)])
def test_a_go_build_under_way_ends_with_its_compilers(folder, number, status):
    host = """[ "$1" = env ] && echo '{"GOHOSTOS": "a", "GOHOSTARCH": "b"}' && exit\n"""
    script(folder / "go", f"{host}{STARTS_A_CHILD}touch stuck\nwait\n")
    env = {"PATH": f"{folder}:{os.environ['PATH']}", "VCSPEC_CACHE": str(folder / "cache")}
    process = start(folder, "run", "queue/backoff", "--target=volcano", env=env)
    assert eventually((folder / "stuck").exists, seconds=60)
    process.send_signal(number)
    assert process.wait(60) == status
    assert none_stays(folder)


@pytest.mark.parametrize("command", ["run queue/backoff", "run queue/backoff -n2", "fuzz -n2"])
def test_sigkill_ends_a_class_that_keeps_the_interpreters_lock(folder, command):
    (folder / "mine.py").write_text(KEEPS_THE_LOCK)
    process = start(folder, *command.split(), "--target=python:mine:Queue", "--timeout=200")
    assert eventually(lambda: any(folder.glob("pids/*")), seconds=60)
    process.kill()
    process.wait()
    assert none_stays(folder)
