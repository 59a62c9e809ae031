"""The cases catch every catalogued fault, and name the requirement that it breaks."""

import itertools
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from faults.commands import not_red
from faults.fault import Edit, Fault, catalogue
from faults.target import FaultyTarget, catching_case, catching_case_at_core

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.engine.play import play
from vcspec.engine.transcript import Terms
from vcspec.generate.explore import turns
from vcspec.generate.search import Search
from vcspec.requirements import requirements
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.execute import run_case
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import Kind, Trait

FAULTS = [fault for fault in catalogue().values() if not fault.race]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_case_that_covers_the_broken_requirement_catches_the_fault(fault):
    assert catching_case(fault)


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_the_core_level_catches_a_fault_only_if_it_breaks_a_guarantee(fault):
    """One that breaks none meets the cases that show it here, and all in `tox -e faults`."""
    assert bool(catching_case_at_core(fault, every_case=fault.is_incorrect)) == fault.is_incorrect


def test_a_guarantee_is_a_core_requirement_and_to_break_one_is_to_be_marked():
    core = {name for name, requirement in requirements().items() if requirement.level == "core"}
    assert {fault.guarantee for fault in catalogue().values()} <= {*core, "none"}
    assert [f.name for f in FAULTS if f.breaks in core and not f.is_incorrect] == []


@pytest.mark.parametrize(
    "fault",
    [f for n, f in enumerate(FAULTS) if f.defect or f.breaks == "TTL-SKEW-WARNING" or not n % 12],
    ids=lambda f: f.name,
)
def test_run_pytest_and_diff_are_red_and_diff_names_a_defects_gain_and_fix(fault):
    """`tox -e faults` does this for every fault."""
    assert not_red(fault) == []


def transcripts(subject, requirement):
    """Of the faults that break it: in the cases that cover it, and then in generated scenarios."""
    targets = [FaultyTarget(f) for f in FAULTS if requirement in (f.guarantee, f.breaks)]
    for case in (case for case in builtin_cases() if requirement in case.covers):
        for target in targets:
            if not why_not_applicable(case, target.info, target.specification):
                yield play(target, case.scenario, Terms(target.specification.traits), closing=True)
    for _, draw in itertools.islice(turns([subject], seed=0), 50):
        for target in targets:
            search = Search(target, Terms(target.specification.traits), "core")
            if broken := search.made_up(subject, draw, 100).finding:
                yield broken.transcript


@pytest.mark.parametrize(
    ("subject", "rule"),
    [
        pytest.param(name, rule, id=f"{name}-{rule.check.__name__}")
        for name, subject in SUBJECTS.items()
        for rule in (*subject.rules, *subject.exact_rules)
    ],
)
def test_every_rule_fails_on_some_fault(subject, rule):
    assert any(rule(seen.history).breach for seen in transcripts(subject, rule.requirement))


def test_every_requirement_is_broken_by_a_fault():
    broken = {name for fault in FAULTS for name in (fault.breaks, fault.guarantee)}
    assert broken - {"none"} == set(requirements())


def test_every_defect_of_a_real_version_is_catalogued():
    defects = {trait.id: trait.requirement for trait in Trait if trait.kind == Kind.DEFECT}
    assert {fault.defect: fault.breaks for fault in FAULTS if fault.defect} == defects


def test_the_docs_link_every_report():
    page = (Path(__file__).parents[2] / "docs" / "faults.md").read_text()
    reports = {report for fault in catalogue().values() for report in fault.reports}
    assert [report for report in reports if f"[{report}](https://" not in page] == []


def edited(old, new):
    edit = Edit.model_validate({"in": "PriorityQueue.done", "old": old, "new": new})
    return Fault(name="edited", breaks="QUEUE-DONE", guarantee="none", edits=(edit,))


def test_an_edit_that_changes_no_behaviour_is_not_caught():
    assert catching_case(edited("uid, None", "uid, 0")) is None


def test_an_edit_that_no_longer_fits_the_model_is_an_error():
    with pytest.raises(LookupError, match="occurs 0 times"):
        FaultyTarget(edited("no such text", ""))


def test_the_sound_model_is_untouched_while_a_faulty_one_runs():
    faulty = FaultyTarget(catalogue()["flush-one-window-early"])
    sound = ReferenceTarget(faulty.specification)
    (case,) = select_cases(["queue/backoff/whole-window"])
    with faulty.session(case.scenario) as send:
        send(case.scenario.steps[0])
        assert run_case(case, sound, faulty.specification).outcome == "passed"


@pytest.mark.parametrize(
    ("fault", "case", "time", "expected", "found"),
    [
        (
            "flush-one-window-early",
            "queue/backoff/whole-window",
            "1.999",
            "web in backoffQ",
            "web in activeQ",
        ),
        (
            "flush-not-aligned",
            "queue/windows/started-mid-second",
            "2.000",
            "web in activeQ",
            "web in backoffQ",
        ),
        (
            "terminated-ignored",
            "collector/phases/terminated",
            "2.000",
            "report gone",
            "report kept",
        ),
    ],
)
def test_a_faulty_driver_fails_with_the_rule_and_a_replay(fault, case, time, expected, found):
    target = "exec:" + shlex.join([sys.executable, "-m", "faults", fault])
    run = subprocess.run(
        [sys.executable, "-m", "vcspec", "run", case, "--target", target],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    rule = requirements()[catalogue()[fault].breaks]
    assert run.returncode == 1, run.stderr
    lines = [" ".join(line.split()) for line in run.stdout.splitlines()]
    assert any(line.startswith(f"FAILED {case} (") for line in lines)
    assert f"{time} expect {expected} <-- found {found}" in lines
    assert f"{rule.id} ({rule.level}): {rule.sentence}" in lines
    assert f"replay vcspec run {case} --target {shlex.quote(target)}" in lines
