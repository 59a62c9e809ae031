"""A large case costs what its steps do, and is judged on the same history as a small one."""

import tracemalloc
from contextlib import closing
from dataclasses import replace

import pytest
from commandline import VCSPEC

from vcspec.cases.loader import builtin_cases, load_file
from vcspec.generate.explore import explore
from vcspec.reports.html import picture_of
from vcspec.runner.execute import run_case, why_not_applicable
from vcspec.targets.driver import DriverTarget
from vcspec.targets.recording import replay
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

NOT_IN_BRIEF = {"gauges", "rejected_by", "incoming", "held_events", "flight_gauge", "skew_warnings"}


def changes(target, scenario):
    return [
        {
            part: value
            if isinstance(value, int)
            else {n: value.get(n) for n in moment.changed(part)}
            for part, value in moment.state.items()
            if part not in NOT_IN_BRIEF
        }
        for moment in replay(target, scenario, frozenset()).history
    ]


@pytest.mark.parametrize("defects", [False, True])
def test_brief_replies_give_the_history_that_whole_ones_do(defects):
    profile = PROFILES["volcano"] if defects else PROFILES["volcano"].without_defects()
    model = ReferenceTarget(profile)
    cases = [case for case in builtin_cases() if not why_not_applicable(case, model.info, profile)]
    # A model that has died leaves no history.
    fatal = {"SCHED-SURVIVES", "QUEUE-UPDATE-NO-OLD"} if defects else set()
    cases = [case for case in cases if fatal.isdisjoint(case.covers)]
    generated = explore(model.info.offers, profile.traits, seed=0, steps=4000)
    generated = [run for run in generated if not run.last_word]
    for scenario in (each.scenario for each in (*cases, *generated)):
        assert changes(model, replace(scenario, brief=True)) == changes(model, scenario), scenario


SOUND = PROFILES["volcano"].without_defects()
PODS = "add: p-1..{0}, repeat: {{times: {0}, steps: [pop]}}, fail: p-1..{0}, advance: 2s"
PODS += ", expect: {{active: [p-1..{0}]}}"
JOBS = "create_job: {{job: j-1..{0}, ttl: 1}}, set_phase: j-1..{0}, advance: 1s"
JOBS += ", expect: {{gone: [j-1..{0}]}}"


def case_of(folder, steps):
    path = folder / "large.yaml"
    path.write_text(f"title: Large\ncovers: [OURS-1]\nsteps: [{steps}]\n")
    return load_file(path, "large")[0]


@pytest.mark.parametrize("steps", [PODS, JOBS], ids=["pods", "Jobs"])
def test_a_driver_whose_replies_are_abridged_has_the_same_history(tmp_path, steps):
    scenario = case_of(tmp_path, steps.format(25)).scenario
    with closing(DriverTarget([*VCSPEC, "serve"], timeout=60)) as driver:
        assert changes(driver, replace(scenario, brief=True)) == changes(driver, scenario)


@pytest.mark.parametrize("steps", [PODS, JOBS], ids=["pods", "Jobs"])
def test_memory_grows_with_the_objects_and_not_with_their_square(tmp_path, steps):
    peaks = []
    for objects in (210, 630):
        case = case_of(tmp_path, steps.format(objects))
        tracemalloc.start()
        outcome = run_case(case, ReferenceTarget(SOUND), SOUND).outcome
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert outcome == "passed"
    assert peaks[1] < 4.5 * peaks[0]


def test_a_large_case_fails_on_one_pod_and_can_be_drawn(tmp_path):
    case = case_of(tmp_path, "add: p-1..500, delete: p-250, expect: {active: [p-1..500]}")
    result = run_case(case, ReferenceTarget(SOUND), SOUND)
    assert (result.failure.step, result.failure.found) == (3, ["p-250 nowhere"])
    assert len(result.timeline) == 502
    assert picture_of(result)
