"""A large case costs what its steps do, and is judged on the same history as a small one."""

import tracemalloc

import pytest

from vcspec.cases.loader import load_file
from vcspec.reports.html import picture_of
from vcspec.runner.execute import run_case
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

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
