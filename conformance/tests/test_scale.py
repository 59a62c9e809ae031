"""A large case takes memory for what its steps change, however its target answers."""

import tracemalloc
from contextlib import closing

import pytest
from commandline import VCSPEC, run, write_cases

from vcspec.cases.loader import load_file
from vcspec.targets.driver import DriverTarget
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

CASE = "title: Large\ncovers: [OURS-1]\nsteps: [{}]\n"
PODS = "add: p-1..{0}, repeat: {{times: {0}, steps: [pop]}}, expect: {{held: [p-1..{0}]}}"
JOBS = "create_job: {{job: j-1..{0}, ttl: 1}}, advance: 1s, expect: {{kept: [j-1..{0}]}}"


def states_and_their_bytes(target, folder, steps):
    (folder / "large.yaml").write_text(CASE.format(steps))
    scenario = load_file(folder / "large.yaml", "large")[0].scenario
    with target.session(scenario) as send:
        tracemalloc.start()
        states = [send(step)["state"] for step in scenario.steps]
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    return states, kept


@pytest.mark.parametrize("steps", [PODS, JOBS], ids=["pods", "Jobs"])
def test_whole_replies_give_the_models_states_and_neither_take_the_square(tmp_path, steps):
    model = ReferenceTarget(PROFILES["volcano"])
    with closing(DriverTarget([*VCSPEC, "serve"], timeout=60)) as whole:
        (_, few), (states, many), (_, fewer), (same, more) = (
            states_and_their_bytes(target, tmp_path, steps.format(objects))
            for target in (model, whole)
            for objects in (60, 180)
        )
    assert states == same
    assert max(many / few, more / fewer) < 4


def test_a_large_case_fails_on_one_pod_and_can_be_drawn(tmp_path):
    steps = "add: p-1..450, delete: p-250, expect: {active: [p-1..450]}"
    write_cases(tmp_path, large=CASE.format(steps))
    ran = run(tmp_path, "cases", "--report", "html:report.html")
    assert (ran.status, ran.report["cases"][0]["failure"]["found"]) == (1, ["p-250 nowhere"])
    assert "<svg" in (tmp_path / "report.html").read_text()
