"""The core level passes collectors and schedulers unlike the model, and fails broken ones."""

import pytest
from searching import fuzz
from unlike_scheduler import RoundsTarget

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.engine.withheld import withheld
from vcspec.errors import InputError
from vcspec.runner.execute import run_case
from vcspec.targets.python import PythonTarget
from vcspec_reference.profiles import PROFILES

PROFILE = PROFILES["volcano"].without_defects()
BROKEN = {
    "NoPrecondition": ("on-time", "TTL-SUCCESSOR"),
    "TrustsCache": ("stale-cache", "TTL-STALE-CACHE"),
    "TrustsCacheOnError": ("stale-cache-in-an-outage", "TTL-STALE-CACHE"),
    "ReadsOnce": ("stale-cache-in-an-outage", "TTL-STALE-CACHE"),
    "HotLoop": ("long-outage", "TTL-NO-HOT-LOOP"),
    "Spins": ("short-outage", "TTL-NO-HOT-LOOP"),
    "ForgetsAtRestart": ("restart", "TTL-SURVIVES-RESTART"),
    "GivesUpLate": ("long-outage", "TTL-KEEPS-TRYING"),
    "StopsAtAnError": ("short-outage", "TTL-IN-TIME"),
    "Orphans": ("dependants", "TTL-DEPENDANTS"),
    "OneMillisecondEarly": ("on-time", "TTL-NEVER-EARLY"),
    "OneMillisecondTooLate": ("on-time", "TTL-IN-TIME"),
    "SlowScanner": ("on-time-at-any-moment", "TTL-IN-TIME"),
    "CapsTheTtl": ("on-time-at-any-moment", "TTL-NEVER-EARLY"),
}


def collector(name):
    return PythonTarget(f"unlike_collectors:{name}", PROFILE, timeout=120)


def failures(target, late=1000):
    cases = (case for case in builtin_cases() if case.scenario.subject in target.info.offers)
    results = (run_case(case, target, PROFILE, "core", late) for case in cases)
    return [result.id for result in results if result.outcome not in ("passed", "not_applicable")]


def breached(case, target):
    return [breach.requirement for breach in run_case(case, target, PROFILE, "core").breaches]


def written(folder, steps):
    (folder / "case.yaml").write_text(f"title: T\ncovers: [OURS-1]\nsteps: [{steps}]\n")
    (case,) = select_cases([str(folder / "case.yaml")])
    return case


@pytest.mark.parametrize("name", ["Scanner", "Tripler", "TwoPhase", "Rounds"])
def test_a_correct_implementation_passes_and_is_tested_in_full(name):
    target = RoundsTarget() if name == "Rounds" else collector(name)
    ((subject, offers),) = target.info.offers.items()
    assert withheld(subject, offers, PROFILE.traits, set()) == {}
    assert failures(target) == []
    findings = fuzz(target, PROFILE, steps=1500, level="core")
    assert (findings.finding, findings.steps[subject]) == (None, 1500)


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_collector_is_told_the_guarantee_that_it_breaks(name):
    case, requirement = BROKEN[name]
    (case,) = select_cases([f"collector/guarantees/{case}"])
    assert requirement in breached(case, collector(name))


@pytest.mark.parametrize(
    ("name", "requirement"),
    [
        ("DeletesAborted", "TTL-UNFINISHED"),
        ("CapsTheTtl", "TTL-NEVER-EARLY"),
        ("HotLoop", "TTL-NO-HOT-LOOP"),
        ("ForgetsAtRestart", "TTL-IN-TIME"),
    ],
)
def test_generated_scenarios_find_a_broken_collector(name, requirement):
    broken = fuzz(collector(name), PROFILE, steps=5000, minimal=False, level="core").finding
    assert broken.requirement == requirement


def test_a_later_collector_passes_once_more_lateness_is_allowed():
    assert failures(collector("OneMillisecondTooLate"), late=1001) == []


def test_the_closing_steps_look_just_before_a_deadline(tmp_path):
    steps = "create_job: {job: a, ttl: 30}, set_phase: a, expect: {kept: [a]}"
    case = written(tmp_path, steps)
    assert breached(case, collector("OneMillisecondEarly")) == ["TTL-NEVER-EARLY"]


@pytest.mark.parametrize(
    ("start", "expectation", "message"),
    [
        ("create_job", "kept: [a], gone: [a]", "both in 'kept' and in 'gone'"),
        ("create_job", "terminating: [a], gone: [a]", "both in 'terminating' and in 'gone'"),
        ("create_job", "kept: [a], terminating: [a]", "both in 'kept' and in 'terminating'"),
        ("create_job", "reads: {a: {at_least: 3, at_most: 2}}", "at_least is more than at_most"),
        (
            "create_job",
            "deletes: {a: {at_most: 0}}, last_delete: {a: {uid: a, propagation: Foreground}}",
            "a last delete and no deletes",
        ),
        ("submit_pod", "bound: [a], unbound: [a]", "both in 'bound' and in 'unbound'"),
        ("submit_pod", "bound: [a], binds: {a: 0}", "bound with no bind request"),
    ],
)
def test_an_expectation_that_contradicts_itself_is_refused(tmp_path, start, expectation, message):
    with pytest.raises(InputError, match=message):
        written(tmp_path, f"{start}: a, expect: {{{expectation}}}")
