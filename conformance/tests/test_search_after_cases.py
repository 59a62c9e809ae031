"""A run of all of a subject's cases ends with a search, and tells its finding as a case."""

import json
import re
import shlex
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from faults.commands import named, under_pytest

from vcspec.cases.loader import builtin_cases
from vcspec.cli import main
from vcspec.errors import TargetError
from vcspec.runner import runner
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

SOUND = PROFILES["volcano"].without_defects()
ONE = "admission/fields/only-the-schema-checks"


class Altered(ReferenceTarget):
    """Admission alone. It answers as the model does in every built-in case but those of `also`."""

    def __init__(self, alter, also=()):
        super().__init__(SOUND)
        self.info = replace(self.info, offers={"admission": self.info.offers["admission"]})
        self._alter, self._also = alter, also

    @contextmanager
    def session(self, scenario):
        spared = scenario.steps in self._right
        with super().session(scenario) as send:
            yield send if spared else lambda step: self._alter(step, send(step))

    @property
    def _right(self):
        cases = (case for case in builtin_cases() if case.id not in self._also)
        return [case.scenario.steps for case in cases if case.scenario.subject == "admission"]


def takes_any_ttl(step, reply):
    wrong = step.verb == "admit_job" and step.set == {"ttlSecondsAfterFinished": -1}
    return reply | {"result": {"outcome": "accepted"}} if wrong else reply


def never_warns(step, reply):
    warned = reply.get("result", {}).get("warned")
    return reply | {"result": reply["result"] | {"warned": False}} if warned else reply


@pytest.fixture(autouse=True)
def short_and_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "STEPS", 400)


def run(target, *arguments):
    words = ["run", "--target=altered", "--report=json:report.json", *(arguments or ["admission"])]
    with named(altered=target):
        ran = CliRunner().invoke(main, words, catch_exceptions=False)
    return ran, json.loads(Path("report.json").read_text())


def test_a_correct_target_conforms_and_nothing_is_saved():
    ran, report = run(Altered(lambda step, reply: reply))
    assert (ran.exit_code, report["verdict"], report["generated_steps"]) == (0, "conforms", 400)
    assert "400 generated steps" in ran.output
    assert not Path("vcspec-findings").exists()


@pytest.mark.parametrize("jobs", ["-n1", "-n2"])
def test_a_broken_guarantee_that_no_case_shows_fails_as_a_case_that_replays(jobs):
    target = Altered(takes_any_ttl)
    ran, report = run(target, "admission", "--level=core", jobs)
    assert (ran.exit_code, report["subjects"][0]["core"]) == (1, "does not conform")
    assert ran.output.startswith("BROKEN guarantees\n  ADMIT-TTL-MINIMUM: new\n")
    (failed,) = (case for case in report["cases"] if case["outcome"] == "failed")
    assert re.fullmatch(r"vcspec-findings/admission-\w{8}", failed["id"])
    assert run(target, *shlex.split(failed["replay"])[2:])[0].exit_code == 1


def test_a_divergence_that_breaks_a_guarantee_names_it():
    _, report = run(Altered(takes_any_ttl))
    assert [each["requirement"] for each in report["broken"]] == ["ADMIT-TTL-MINIMUM"]
    assert report["subjects"][0]["core"] == "does not conform"


def test_what_is_only_unlike_the_model_breaks_no_guarantee():
    ran, report = run(Altered(never_warns))
    (admission,) = report["subjects"]
    assert (ran.exit_code, report["broken"]) == (1, [])
    assert (admission["core"], admission["exact"]) == ("conforms", "does not conform")
    assert run(Altered(never_warns), "admission", "--level=core")[0].exit_code == 0


def test_pytest_fails_on_it_too():
    with named(altered=Altered(never_warns)):
        assert under_pytest("vcspec::admission", "--vcspec-target=altered", "--junitxml=j.xml") == 1
    assert "FAILED vcspec-findings/admission-" in Path("j.xml").read_text()


def test_a_finding_that_does_not_recur_still_fails():
    wrong = iter([never_warns])

    def once(step, reply):
        return (
            next(wrong, lambda *_: reply)(step, reply)
            if never_warns(step, reply) != reply
            else reply
        )

    ran, _ = run(Altered(once))
    assert ran.exit_code == 1
    assert (
        "did not fail when it was played again, but the search found: warned: false" in ran.output
    )


def test_a_selection_is_not_searched():
    ran, report = run(Altered(never_warns), ONE)
    assert (ran.exit_code, report["generated_steps"]) == (0, 0)


def test_a_defect_that_is_listed_in_words_is_not_found_again():
    warning = [
        c.id for c in builtin_cases() if any(vars(s).get("warned") for s in c.scenario.steps)
    ]
    entries = [{"case": case, "defect": "we drop warnings"} for case in warning]
    Path("known.yaml").write_text(yaml.dump({"known_failures": entries}))
    ran, report = run(Altered(never_warns, warning), "admission", "--known-failures=known.yaml")
    assert (ran.exit_code, report["verdict"]) == (0, "no new failures")
    assert "NOTE the admission was not searched" in ran.output


@pytest.mark.parametrize("ending", [TargetError("it went away"), KeyboardInterrupt()], ids=repr)
def test_a_search_that_breaks_off_is_no_pass_and_keeps_the_results(ending):
    def breaks(step, reply):
        raise ending

    ran, report = run(Altered(breaks))
    assert (ran.exit_code, report["verdict"]) == (3, "could not be run")
    assert ONE in [case["id"] for case in report["cases"]]


def test_a_finding_that_cannot_be_saved_still_fails():
    Path("vcspec-findings").write_text("a file")
    ran, _ = run(Altered(never_warns))
    assert (ran.exit_code, "cannot be written" in ran.output) == (1, True)
