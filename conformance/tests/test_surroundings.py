"""No file, folder or stream around a run loses its verdict, or leaves an older one."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from commandline import FAILS, PASSES, VCSPEC, run, write_cases

from vcspec.cli import main
from vcspec.saving import save_new

needs_full_disk = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no /dev/full")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_cases(tmp_path, good=PASSES)


def vcspec(line):
    return CliRunner().invoke(main, line.split())


def in_shell(line, **env):
    command = ["bash", "-c", f'"$@" {line}', "-", *VCSPEC]
    done = subprocess.run(command, capture_output=True, env=os.environ | env, encoding="latin-1")
    assert "Traceback" not in done.stderr
    return done


@pytest.mark.parametrize(
    "line",
    [
        "run absent.yaml --report json:old",
        "run --level cor --report=markdown:old",
        "run --no-such-option --report html:old",
        "run --report jsno:new --report junit:old",
        "rnu --report json:old",
        "diff reference --report json:old",
        "diff reference exec:./absent --report json:old",
        "stress --target reference --report json:old",
    ],
)
def test_a_run_without_a_verdict_leaves_no_older_report(line):
    Path("old").write_text("conforms")
    assert vcspec(line).exit_code in (2, 3)
    assert not Path("old").exists()


def test_help_leaves_a_report_alone():
    Path("old").write_text("conforms")
    assert vcspec("run --report json:old --help").exit_code == 0
    assert Path("old").exists()


@pytest.mark.parametrize(
    ("line", "file", "text"),
    [
        ("run cases --report json:cases/good.yaml", "cases/good.yaml", PASSES),
        ("run cases --report json:link", "cases/good.yaml", PASSES),
        ("run cases --report json:cases/broken.json", "cases/broken.json", "{"),
        ("run --known-failures=known --report json:./known", "known", "# none"),
        ("run --target exec:./driver --report json:driver", "driver", "#!/bin/sh"),
        ("run --target python:mine:Mine --report json:mine.py", "mine.py", "pass"),
        ("run cases --report json:job.json", "job.json", '{"apiVersion": "v1"}'),
        ("diff reference reference --accept ok --report json:ok", "ok", "# none"),
        ("stress --target exec:./driver --report json:driver", "driver", "#!/bin/sh"),
    ],
)
def test_a_report_never_takes_the_place_of_an_input(line, file, text):
    Path(file).write_text(text)
    Path("link").symlink_to(file)
    ran = vcspec(line)
    assert (ran.exit_code, Path(file).read_text()) == (2, text)
    assert "would overwrite an input" in ran.stderr


def test_a_report_among_the_cases_is_replaced_and_not_read_as_one():
    assert [vcspec("run cases --report json:cases/r.json").exit_code for _ in "12"] == [0, 0]


def test_a_saved_finding_replaces_no_other_file_and_is_not_saved_twice():
    saved = [save_new(Path("a.yaml"), text).name for text in ("one", "two", "two")]
    assert (saved, Path("a.yaml").read_text()) == (["a.yaml", "a-2.yaml", "a-2.yaml"], "one")


@pytest.mark.parametrize(
    "streams",
    [
        pytest.param(">/dev/full 2>/dev/full", marks=needs_full_disk),
        "-n2 <&- >&- 2>&-",
        "<&-",
    ],
)
def test_a_bad_stream_changes_neither_status_nor_report(streams):
    assert in_shell(f"run cases --report json:r.json {streams}").returncode == 0
    assert json.loads(Path("r.json").read_text())["verdict"] == "no new failures"


@pytest.mark.parametrize("line", ["run cases", "list requirements"])
def test_a_closed_pipe_changes_no_status(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*VCSPEC, *line.split()], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@needs_full_disk
@pytest.mark.parametrize("line", ["list targets >/dev/full", "run --bad 2>/dev/full"])
def test_output_that_is_lost_is_no_success_and_no_verdict(line):
    assert in_shell(line).returncode == 2


@needs_full_disk
@pytest.mark.parametrize(("case", "status"), [(PASSES, 2), (FAILS, 1)], ids=["passes", "fails"])
def test_a_report_that_cannot_be_written_costs_no_other(tmp_path, case, status):
    write_cases(tmp_path, good=case)
    ran = vcspec("run cases --report html:/dev/full --report json:r.json")
    assert (ran.exit_code, Path("r.json").exists()) == (status, True)
    assert "/dev/full: cannot be written" in ran.stderr


def test_what_a_terminal_cannot_show_is_escaped(tmp_path):
    write_cases(tmp_path, bad=FAILS.replace("Added", r'"\u706b"'))
    done = in_shell("run cases", PYTHONIOENCODING="latin-1")
    assert (done.returncode, done.stdout.splitlines()[1]) == (1, r"  \u706b")


def test_own_cases_under_a_built_in_name_must_be_told_apart():
    Path("admission").mkdir()
    Path("admission/config.yaml").write_text("a: b")
    built_in = vcspec("list cases vcspec::admission").stdout
    assert vcspec("list cases admission").stdout == built_in != ""
    Path("admission/config.yaml").write_text(PASSES)
    assert "write vcspec::admission or ./admission" in vcspec("list cases admission").stderr
    assert vcspec("list cases ./admission").stdout.split()[0] == "config"
    assert vcspec("list cases vcspec::admission").stdout == built_in


def test_workers_start_whatever_the_folders_hold_and_are_called(tmp_path, monkeypatch):
    (here := tmp_path / "a[1]").mkdir()
    write_cases(here, good=PASSES)
    for module in ("queue", "json", "execnet"):
        (here / f"{module}.py").write_text("raise SystemExit(9)")
    (here / "mine.py").write_text("from vcspec_reference import SchedulingQueue")
    target = "--target=python:mine:SchedulingQueue"
    ran = run(here, "cases", target, "-n2", env={"TMPDIR": str(here)})
    assert (ran.status, ran.outcomes) == (0, {"good": "passed"})


@pytest.mark.parametrize(
    "line", ["fuzz --target reference", "diff --generated-only reference reference"]
)
def test_generating_leaves_nothing_in_the_current_folder(tmp_path_factory, line):
    cache = str(tmp_path_factory.mktemp("cache"))
    assert in_shell(f"{line} --steps 200", VCSPEC_CACHE=cache).returncode == 0
    assert os.listdir() == ["cases"]
