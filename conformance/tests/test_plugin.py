"""`pytest --vcspec-target` in a user's project. docs/own-project.md tests it as installed."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from commandline import FAILS, PASSES

ONE = "vcspec::queue/backoff/whole-window"
REFERENCE = "--vcspec-target=reference"
MINE = """
from vcspec_reference import SchedulingQueue

class Lacking(SchedulingQueue):
    unsupported = ["pop"]

class Crashing(SchedulingQueue):
    add = None


class Unbuildable(SchedulingQueue):
    __init__ = None
"""


@pytest.fixture
def project(tmp_path):
    files = {
        "pytest.ini": "[pytest]",
        "mine.py": MINE,
        "test_own.py": "def test_own(): pass",
        "cases/good.yaml": f"name: x\n{PASSES}",
        "pipeline.yaml": "title: Build\nsteps: [make]",
    }
    (tmp_path / "cases").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def run_pytest(folder, *arguments):
    """The exit status, each test's result in JUnit, and the output."""
    plugins = ["-p", "vcspec.plugin", "-p", "xdist.plugin", "--junitxml=junit.xml"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *plugins, *arguments],
        cwd=folder,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert "INTERNALERROR" not in done.stdout
    junit = folder / "junit.xml"
    results = {
        case.get("name"): next((part.tag for part in case if part.tag != "properties"), "passed")
        for case in (ElementTree.parse(junit).iter("testcase") if junit.exists() else ())
    }
    return done.returncode, results, done.stdout


def test_with_no_option_it_collects_nothing_and_imports_only_itself(project):
    (project / "test_own.py").write_text(
        "import sys\ndef test_own():\n"
        "    ours = {name for name in sys.modules if name.startswith(('vcspec', 'pydantic'))}\n"
        "    assert ours == {'vcspec', 'vcspec.plugin'}"
    )
    assert run_pytest(project)[:2] == (0, {"test_own": "passed"})


@pytest.mark.parametrize("jobs", ["-n0", "-n2"])
def test_built_in_cases_own_cases_and_own_tests_run_side_by_side(project, jobs):
    (project / "cases/bad.yaml").write_text(FAILS)
    (project / "cases/listed.yaml").write_text(FAILS)
    (project / "known.yaml").write_text("known_failures: [{case: cases/listed, defect: ours}]")
    options = ["--vcspec-known-failures=known.yaml", "--vcspec-report=json:r.json", jobs]
    chosen = "test_own or cases/ or (QUEUE-WINDOW-FLUSH and backoff/whole)"
    status, results, output = run_pytest(project, REFERENCE, *options, "-k", chosen)
    assert status == 1
    assert results == {
        "test_own": "passed",
        "x": "passed",
        "bad": "failure",
        "listed": "skipped",
        "queue/backoff/whole-window": "passed",
    }
    assert "FAILED cases/bad  (cases/bad.yaml:5)" in output
    assert len(json.loads((project / "r.json").read_text())["cases"]) == 4


@pytest.mark.parametrize(
    ("option", "status", "verdict"),
    [("-n2", 1, "failure"), ("--vcspec-allow-partial", 0, None)],
)
def test_a_partial_target_fails_unless_that_is_allowed(project, option, status, verdict):
    ran = run_pytest(project, "--vcspec-target=python:mine:Lacking", "--vcspec-level=core", option)
    assert (ran[0], ran[1].get("verdict")) == (status, verdict)
    assert "level core: partial" in ran[2]


def test_an_entry_for_no_case_fails_but_not_one_for_a_file_that_was_left_out(project):
    entries = "[{case: cases/good/x, defect: d}, {case: cases/good/y, defect: d}]"
    (project / "known.yaml").write_text(f"known_failures: {entries}")
    status, results, output = run_pytest(
        project, ONE, REFERENCE, "--vcspec-known-failures=known.yaml"
    )
    assert (status, list(results.values())) == (1, ["passed", "failure"])
    assert "'cases/good/y' matches no case" in output
    assert "'cases/good/x' matches" not in output


def test_a_target_that_does_not_start_fails_and_own_tests_still_run(project):
    status, results, output = run_pytest(project, ONE, "test_own.py", "--vcspec-target=exec:./no")
    assert (status, list(results.values())) == (1, ["passed", "skipped", "failure"])
    assert "cannot be started" in output


@pytest.mark.parametrize(("name", "second"), [("Unbuildable", "skipped"), ("Crashing", "failure")])
def test_a_broken_target_fails_once_and_one_that_crashes_is_tried_again(project, name, second):
    ran = run_pytest(project, ONE, "cases", f"--vcspec-target=python:mine:{name}")
    assert (ran[0], list(ran[1].values())) == (1, ["failure", second])


@pytest.mark.parametrize(("how", "status"), [(["--collect-only"], 0), (["-k", "test_own"], 1)])
def test_the_target_is_not_started_unless_a_case_is_to_run(project, how, status):
    (project / "cases/known.yaml").write_text("# none yet, and no lost case")
    options = ["--vcspec-target=exec:touch started", "--vcspec-known-failures=cases/known.yaml"]
    assert run_pytest(project, ONE, ".", *options, *how)[0] == status
    assert not (project / "started").exists()


@pytest.mark.parametrize(
    "text",
    ["# to do", PASSES.replace("steps", "stepz"), PASSES + "]"],
    ids=["empty", "typo", "yaml"],
)
def test_a_broken_case_file_is_not_taken_for_other_yaml(project, text):
    (project / "cases/broken.yaml").write_text(text)
    status, _, output = run_pytest(project, ONE, "cases", REFERENCE)
    assert status == pytest.ExitCode.INTERRUPTED
    assert "cases/broken.yaml:" in output


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--vcspec-target: missing"),
        ([REFERENCE, "--vcspec-level=cor"], "'--vcspec-level': 'cor' is not one of 'core'"),
        ([ONE, "--vcspec-target=referense"], "did you mean 'reference'?"),
        (["--vcspec-target=local", "-n2", "--collect-only"], "not for live targets"),
    ],
    ids=["no-target", "level", "target", "live"],
)
def test_bad_usage_is_refused_and_leaves_no_older_report(project, options, cause):
    (project / "old.json").write_text("conforms")
    (project / "junit.xml").write_text('<?xml version="1.0"?><testcase name="old"/>')
    status, results, output = run_pytest(project, *options, "--vcspec-report=json:old.json")
    assert (status, results) == (pytest.ExitCode.USAGE_ERROR, {})
    assert cause in output
    assert not (project / "old.json").exists()
