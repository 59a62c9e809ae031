"""`vcspec run` as a whole: verdicts, selection and reports."""

from xml.etree import ElementTree

import pytest
from commandline import FAILS, PASSES, SERVE, run, write_cases

from vcspec.cases.loader import builtin_cases
from vcspec.runner.execute import run_case
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

INAPPLICABLE = PASSES + "when: {volcano-phases: false}\n"


def test_every_case_passes_on_the_model_of_each_profile_that_it_applies_to():
    passed = set()
    for profile in PROFILES.values():
        target = ReferenceTarget(profile.without_defects())
        for case in builtin_cases():
            result = run_case(case, target, profile)
            assert result.outcome in ("passed", "not_applicable"), (profile.name, case.id)
            passed |= {case.id} if result.outcome == "passed" else set()
    assert passed == {case.id for case in builtin_cases()}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return run(tmp_path_factory.mktemp("plain"))


def test_with_no_arguments_every_built_in_case_is_reported(plain):
    assert plain.status == 0
    assert list(plain.outcomes) == [case.id for case in builtin_cases()]


@pytest.mark.parametrize("how", [["--target", SERVE], ["-n2"]], ids=["served", "two-workers"])
def test_a_driver_and_worker_processes_give_the_same_one_report(tmp_path, plain, how):
    ran = run(tmp_path, *how)
    assert ran.status == 0
    assert [(c["id"], c["outcome"]) for c in ran.report["cases"]] == list(plain.outcomes.items())


def test_a_target_is_handed_all_selected_cases_at_once_and_may_reorder_them(monkeypatch):
    batches = []

    def last_first(self, cases, run):
        batches.append([case.id for case in cases])
        yield from ((case, run(case).model_copy(update={"seconds": 7})) for case in cases[::-1])

    monkeypatch.setattr(ReferenceTarget, "run_each", last_first)
    ran = run_cases(RunOptions(spec=TargetSpec("reference"), keyword="queue/close/"))
    assert len(ran.cases) > 1
    assert batches == [[result.id for result in ran.cases if result.seconds == 7]]


def test_a_run_in_which_nothing_applied_fails(tmp_path):
    write_cases(tmp_path, other=INAPPLICABLE)
    ran = run(tmp_path, "cases")
    assert (ran.status, ran.outcomes) == (1, {"other": "not_applicable"})
    assert "nothing was verified" in ran.output


def test_keywords_select_by_id_and_by_requirement(tmp_path):
    ran = run(tmp_path, "-k", "QUEUE-WINDOW-FLUSH and backoff/whole")
    assert ran.outcomes == {"queue/backoff/whole-window": "passed"}


@pytest.mark.parametrize("jobs", ["-n1", "-n2"])
@pytest.mark.parametrize(
    ("keyword", "cause"), [("absent", "selects no case"), ("a and", "not a valid expression")]
)
def test_a_keyword_that_selects_nothing_is_bad_usage(tmp_path, keyword, cause, jobs):
    write_cases(tmp_path, good=PASSES)
    ran = run(tmp_path, "cases", "-k", keyword, jobs)
    assert ran.status == 2
    assert cause in ran.output


def test_the_users_own_pytest_settings_cannot_hide_a_failure(tmp_path):
    write_cases(tmp_path, good=PASSES, bad=FAILS)
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --deselect=vcspec::bad\n")
    (tmp_path / "conftest.py").write_text("raise SystemExit(0)\n")
    ran = run(tmp_path, "cases", env={"PYTEST_ADDOPTS": "--collect-only", "TMPDIR": str(tmp_path)})
    assert (ran.status, ran.outcomes) == (1, {"bad": "failed", "good": "passed"})


def test_json_and_junit_tell_each_outcome_apart_and_keep_markup_as_text(tmp_path):
    marked_up = FAILS.replace("Added", '"<b>&\\e"')
    write_cases(tmp_path, bad=marked_up, good=PASSES, known=FAILS, other=INAPPLICABLE)
    (tmp_path / "known.yaml").write_text("known_failures: [{case: known, defect: ours}]")
    ran = run(tmp_path, "cases", "--known-failures=known.yaml", "--report=junit:out/junit.xml")

    assert (ran.status, ran.report["format_version"]) == (1, 1)
    assert ran.report["target"]["version"].startswith("vcspec ")
    assert [(c["id"], c["covers"], c["outcome"]) for c in ran.report["cases"]] == [
        ("bad", ["QUEUE-ADD"], "failed"),
        ("good", ["QUEUE-ADD"], "passed"),
        ("known", ["QUEUE-ADD"], "known"),
        ("other", ["QUEUE-ADD"], "not_applicable"),
    ]
    (suite,) = ElementTree.parse(tmp_path / "out/junit.xml").getroot()
    assert [[part.tag for part in case] for case in suite.iter("testcase")] == [
        ["failure"],
        [],
        ["skipped"],
        ["skipped"],
    ]
    assert [suite.get(n) for n in ("tests", "failures", "errors", "skipped")] == [
        "4",
        "1",
        "0",
        "2",
    ]
    assert suite.find("testcase/failure").get("message") == r"<b>&\x1b"


def test_junit_shows_a_run_that_could_not_start_as_an_error(tmp_path):
    assert run(tmp_path, "--target=exec:./absent", "--report=junit:junit.xml").status == 3
    assert ElementTree.parse(tmp_path / "junit.xml").find("testsuite").get("errors") == "1"
