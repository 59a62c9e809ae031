"""Whatever a guarantee's rule needs, a target that withholds it is partial under every command."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from faults.commands import named, under_pytest, vcspec

from vcspec.cli import main
from vcspec.engine.verdict import Standing, assess
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

SOUND = PROFILES["volcano"].without_defects()
NEEDED = [
    (name, rule.requirement, sorted(rule.needs | rule.provoked_by))
    for name, subject in SUBJECTS.items()
    for rule in subject.rules
]


def without(subject, offers):
    target = ReferenceTarget(SOUND)
    target.info = replace(target.info, offers={subject: target.info.offers[subject] - set(offers)})
    return target


@pytest.mark.parametrize(("subject", "requirement", "offers"), NEEDED, ids=[n[1] for n in NEEDED])
def test_each_offer_of_a_rule_is_missed_even_if_the_rule_was_exercised(
    subject, requirement, offers
):
    assert offers
    exercised = {rule.requirement for rule in SUBJECTS[subject].rules}
    for offer in offers:
        info = without(subject, [offer]).info
        result = assess(subject, info, SOUND.traits, exercised, Standing(), None, whole=True)
        assert (result.core, result.missing[requirement]) == ("partial", [offer])


@pytest.mark.parametrize(
    "offer", sorted({(subject, offers[-1]) for subject, _, offers in NEEDED}), ids=":".join
)
def test_run_fuzz_and_pytest_all_say_partial(tmp_path, monkeypatch, offer):
    """For one offer of each rule."""
    monkeypatch.setattr("vcspec.runner.runner.STEPS", 100)  # as many as fuzz takes below
    subject, offers = offer[0], offer[1:]
    requirements = {name for s, name, needed in NEEDED if s == subject and offer[1] in needed}
    report = tmp_path / "report.json"
    with named(lacking=without(subject, offers)):
        for command, arguments in [
            (vcspec, ["run", subject, "--target=lacking", f"--report=json:{report}"]),
            (
                under_pytest,
                [f"vcspec::{subject}", "--vcspec-target=lacking", f"--vcspec-report=json:{report}"],
            ),
        ]:
            assert command(*arguments) == 1
            (result,) = json.loads(report.read_text())["subjects"]
            assert (result["core"], set(result["missing"]) >= requirements) == ("partial", True)
        fuzzed = CliRunner().invoke(
            main, ["fuzz", "--target=lacking", "--level=core", "--steps=100"]
        )
    assert (fuzzed.exit_code, "core: partial" in fuzzed.output) == (1, True)
    assert all(name in fuzzed.output.partition("PARTIAL")[2] for name in requirements)
