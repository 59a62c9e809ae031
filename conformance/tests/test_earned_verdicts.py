"""A green verdict says only what was checked, whichever command gives it."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from commandline import FAILS, SERVE, VCSPEC, write_cases

from vcspec.resources import CASES

HERE = Path(__file__).parent
PYTEST = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "-q"]
WITHHOLDS = "python:dodgers:Withholds"


@pytest.fixture
def call(tmp_path):
    def call(*command):
        env = os.environ | {"PYTHONPATH": str(HERE)}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
        assert "Traceback" not in done.stderr
        return done

    return call


@pytest.fixture
def having(tmp_path):
    """A profile file with these defects, and a driver that plays it."""

    def having(*defects, more=""):
        path = tmp_path / f"{'+'.join(defects) or 'sound'}.yaml"
        path.write_text(f"like: volcano\ndefects: [{', '.join(defects)}]\n{more}")
        return str(path), f"{SERVE} --profile {shlex.quote(str(path))}"

    return having


def test_known_failures_do_not_conform_and_every_report_opens_with_what_they_break(
    call, having, tmp_path
):
    profile, driver = having("node-forgets-pods", "binds-gated-pods")
    formats = ("json", "junit", "markdown", "html")
    reports = [f"--report={name}:report.{name}" for name in formats]
    done = call(*VCSPEC, "run", "scheduler", "--target", driver, "--profile", profile, *reports)
    assert done.returncode == 0
    assert done.stdout.splitlines()[:3] == [
        "BROKEN guarantees",
        "  SCHED-NO-OVERCOMMIT: known: node-forgets-pods",
        "  SCHED-GATES: known: binds-gated-pods",
    ]
    for text in (done.stdout, *((tmp_path / f"report.{name}").read_text() for name in formats)):
        assert "no new failures" in text
        assert "conforms" not in text
        assert "SCHED-NO-OVERCOMMIT" in text.partition("scheduler/")[0]


def test_fuzz_names_the_guarantee_that_a_listed_defect_breaks(call, having):
    profile, _ = having("binds-gated-pods")
    options = ["--profile", profile, "--level=core", "--steps=3000"]
    done = call(*VCSPEC, "fuzz", "--target=reference", *options)
    assert done.stdout.startswith("BROKEN guarantees\n  SCHED-GATES: known: binds-gated-pods\n")
    assert (done.returncode, "level core: no new failures" in done.stdout) == (0, True)


def differences(call, folder, base, candidate, cases):
    only = ["--generated-only", "--steps=0", f"--cases={cases}", "--report=json:diff.json"]
    done = call(*VCSPEC, "diff", base, candidate, *only)
    return done, json.loads((folder / "diff.json").read_text())


@pytest.mark.parametrize("defect", ["orphan-pod-crashes", "shrunk-node-spins"])
def test_diff_sees_a_crash_or_a_spin_come_and_go(call, having, tmp_path, defect):
    sides = ["reference", having(defect)[1]]
    for status, change in ((1, "gained"), (0, "fixed")):
        done, report = differences(call, tmp_path, *sides, "scheduler/survival")
        assert [each["id"] for each in report["differences"]] == [f"{change}:{defect}"]
        assert done.returncode == status
        assert done.stdout.startswith("BROKEN by the candidate alone: SCHED-SURV") == bool(status)
        sides.reverse()


def test_diff_is_red_for_a_candidate_that_hides_a_defect_by_offering_less(call, having, tmp_path):
    offers = "edit_node,explanations,finish_pod,hinted-rejectors,marked-deletes,missed-deletes,"
    offers += "others-pods,refuse:prebind,refuse:status,returning-nodes,stop"
    serve = [*VCSPEC, "serve", "--profile", having("finished-pod-keeps-room")[0]]
    older = "exec:" + shlex.join([sys.executable, str(HERE / "dodgers.py"), offers, *serve])
    done, report = differences(call, tmp_path, "reference", older, "scheduler/placing")
    assert done.returncode == 1
    assert "lost:scheduler/finish_pod" in {each["id"] for each in report["differences"]}


def test_diff_credits_a_side_with_no_defect_that_nothing_showed(call, having, tmp_path):
    done, report = differences(call, tmp_path, "reference", "reference", "scheduler/survival")
    side = report["candidate"]
    assert "-orphan-pod-crashes" in side["apart_from"]
    assert "gauges-drift" in side["unshown"]
    assert f"nothing showed {len(side['unshown'])} of its known defects" in done.stdout


@pytest.mark.parametrize(
    "command",
    [
        [*VCSPEC, "run", "collector", "--target", WITHHOLDS, "--level=core"],
        [*VCSPEC, "fuzz", "--target", WITHHOLDS, "--level=core", "--steps=200"],
        [*PYTEST, "-k", "not slow", "--vcspec-target", WITHHOLDS, "--vcspec-level=core"],
    ],
    ids=["run", "fuzz", "pytest"],
)
def test_a_class_that_withholds_a_verb_is_partial(call, command):
    done = call(*command)
    assert (done.returncode, "level core: partial" in done.stdout) == (1, True)


def test_a_racy_entry_excuses_only_the_known_way_to_fail(call, tmp_path):
    case = "queue/backoff/whole-window"
    entry = {"case": case, "defect": "refused-bind-hides-room", "racy": True}
    (tmp_path / "racy.yaml").write_text(yaml.dump({"known_failures": [entry]}))
    run = [*VCSPEC, "run", case, "--known-failures=racy.yaml"]
    assert call(*run, "--target=python:dodgers:DropsAll").returncode == 1
    assert call(*run).returncode == 0


def test_a_false_expectation_of_your_own_is_never_a_pass(call, tmp_path):
    write_cases(tmp_path, mine=FAILS)
    assert call(*VCSPEC, "run", "cases", "--level=core", "--report=junit:j.xml").returncode == 1
    assert ElementTree.parse(tmp_path / "j.xml").find(".//failure") is not None


@pytest.mark.parametrize("how", [["-m", "unit"], ["-m", "unit", "-n2"], ["-m", "absent"]], ids=str)
def test_pytest_is_not_green_when_its_selection_leaves_no_case(call, tmp_path, how):
    (tmp_path / "test_own.py").write_text("import pytest\n@pytest.mark.unit\ndef test_a(): pass")
    done = call(*PYTEST, *how, "--vcspec-target=reference", "--vcspec-report=json:r.json")
    assert done.returncode == 1
    assert json.loads((tmp_path / "r.json").read_text())["verdict"] == "does not conform"


@pytest.mark.parametrize("option", [[], ["--vcspec-target=reference"]], ids=["bare", "target"])
def test_pytest_collects_each_case_of_a_built_in_file_once(call, option):
    path = CASES / "queue" / "close.yaml"
    done = call(*PYTEST, str(path), *option)
    assert done.returncode == 0
    assert f"\n{len(list(yaml.safe_load_all(path.read_text())))} passed in " in done.stdout


def test_a_profile_says_what_is_new_and_what_it_breaks_and_a_fork_stays_one(call, having):
    upstreams = "behaviours: {pop-clears-rejectors: false, wildcard-asks-gates: true,"
    upstreams += " update-matches-uid: true, assigned-pod-calls: false, hints-gate: false}"
    done = call(*VCSPEC, "profile", having("add-copies-backoff-pod", more=upstreams)[1])
    written = yaml.safe_load(done.stdout)
    assert (written["like"], written["defects"]) == ("volcano", ["add-copies-backoff-pod"])
    assert "- add-copies-backoff-pod  # breaks QUEUE-ONE-PLACE" in done.stdout
    assert "new against volcano: gained:add-copies-backoff-pod (breaks QUEUE-ONE" in done.stderr
