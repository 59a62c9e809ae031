"""However vcspec is stopped, no process that it started stays."""

import os
import signal
import subprocess

import pytest
from commandline import VCSPEC, eventually, is_running

STARTS_A_CHILD = "trap '' INT TERM HUP\nsleep 300 &\ntouch pids/$$ pids/$! pids/$PPID\n"
SPINS = "while :; do :; done\n"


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
