"""Variants make the cases large and untidy, and a search includes them."""

import random
import re
import shlex
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import pytest
from click.testing import CliRunner
from faults.commands import named
from searching import fuzz, search

from vcspec.base import Draw, Size
from vcspec.base.values import key_of
from vcspec.base.verbs import HOUR
from vcspec.cases import coherence
from vcspec.cases.loader import load_file
from vcspec.cli import main
from vcspec.generate import casefile
from vcspec.generate import search as searching
from vcspec.generate.variants import small_cases, variant
from vcspec.runner.execute import run_case
from vcspec.subjects import SUBJECTS
from vcspec.subjects.collector.verbs import SetTtl
from vcspec.targets.python import PythonTarget
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

SOUND = PROFILES["volcano"].without_defects()


def draws(count):
    source = random.Random(0)
    return [Draw(source.randbytes(768)) for _ in range(count)]


@pytest.fixture
def judged(monkeypatch):
    """Each transcript of a search."""
    seen, sorted_out = [], searching._sorted_out
    monkeypatch.setattr(searching, "_sorted_out", lambda t, j: seen.append(t) or sorted_out(t, j))
    return seen


def moments(transcripts, subject):
    return [m for seen in transcripts if seen.subject == subject for m in seen.history]


def test_the_default_search_reaches_size_depth_and_age(judged):
    assert not fuzz(ReferenceTarget(SOUND), SOUND).finding
    queue, collector = moments(judged, "queue"), moments(judged, "collector")
    assert max(len(m.state["pods"]) for m in queue) > 1024
    assert max(len(m.state["objects"]) for m in collector) > 2048
    assert max(len(m.state["in_flight"]) for m in queue) >= 24
    assert max(len(m.state["backoff"]) for m in queue) >= 16
    assert max(m.result.get("attempts", 0) for m in queue) > 1024
    assert max(m.state["held_events"] for m in queue) > 256
    assert min(max(m.time for m in each) for each in (queue, collector)) >= 3 * HOUR
    added = [m.arguments for m in queue if m.verb == "add"]
    assert len({key_of(each["pod"]).split("/")[0] for each in added}) > 24
    assert max(len(each["pod"]) for each in added) > 64
    assert {-(2**31), 2**31 - 1} <= {each["priority"] for each in added}


@pytest.mark.parametrize("subject", ["queue", "collector", "scheduler"])
def test_what_is_left_of_a_variant_is_a_case_that_the_model_passes(judged, subject):
    at_core = search(ReferenceTarget(SOUND), SOUND, "core")
    assert not any(at_core.varied(subject, Size(2), draw, 1000).finding for draw in draws(150))
    for scenario in (seen.scenario for seen in judged):
        for index, problem in coherence.problems(scenario):
            step = scenario.steps[index]  # a fault may be left without the pod that it was for
            assert step.ahead or step.verb == "mend", problem
            assert problem.startswith("no earlier step creates")


def test_scenarios_for_the_scheduler_reach_a_whole_cluster(judged):
    assert not fuzz(ReferenceTarget(SOUND), SOUND, "core", steps=3000, among={"scheduler"}).finding
    seen = moments(judged, "scheduler")
    assert max(len({*m.state["nodes"].values()} - {None}) for m in seen) >= 3
    submitted = ([s for s in each.steps if s.verb == "submit_pod"] for each in judged)
    assert max(n for steps in submitted for n in Counter(s.priority for s in steps).values()) > 5
    assert any(m.arguments.get("foreign") and m.arguments["node"] for m in seen)
    assert any(m.arguments.get("missed") for m in seen)
    assert any(m.verb == "refuse" and m.arguments["call"] == "status" for m in seen)


@pytest.mark.parametrize("subject", ["queue", "collector", "scheduler"])
def test_the_copies_of_every_case_are_distinct_objects(subject):
    cases = small_cases(subject, SUBJECTS[subject].offers)
    openings = [replace(case, steps=case.steps[:1]) for case in cases]
    creating = [s for s in openings if [*s.steps[0].mentions()] == [*s.steps[0].introduces()] != []]
    assert len(creating) > 50
    for opening, draw in zip(creating, draws(len(creating)), strict=True):
        steps = variant(opening, Size(5), draw).steps
        assert len({key_of(name) for step in steps for name in step.introduces()}) == 5


@pytest.mark.parametrize(
    ("name", "requirement"), [("JoinsNames", "QUEUE-NOT-LOST"), ("Subtracts", "QUEUE-PRIORITY")]
)
def test_a_failure_of_a_variant_is_told_as_a_plain_case(tmp_path, name, requirement):
    target = PythonTarget(f"unlike_queues:{name}", SOUND, timeout=120)
    at_core = search(target, SOUND, "core")
    found = (at_core.varied("queue", Size(3), draw, 1000).finding for draw in draws(40))
    broken = at_core.minimal(next(filter(None, found)))
    assert (broken.requirement, len(broken.scenario.steps) < 8) == (requirement, True)
    (tmp_path / "found.yaml").write_text(casefile.breach_text(broken))
    (case,) = load_file(tmp_path / "found.yaml", "found")
    assert run_case(case, target, SOUND, "core").outcome == "failed"
    assert run_case(case, ReferenceTarget(SOUND), SOUND).outcome == "passed"


def test_a_plain_run_leaves_the_giants_to_fuzz(judged):
    assert CliRunner().invoke(main, ["run", "collector"]).exit_code == 0
    assert 100 < max(len(m.state["objects"]) for m in moments(judged, "collector")) < 1000


class BlindToCopies(ReferenceTarget):
    """A collector that never hears that a Job has finished, if only a variant could name it so."""

    def __init__(self):
        super().__init__(SOUND)
        self.info = replace(self.info, offers={"collector": self.info.offers["collector"]})

    def session(self, scenario):
        with super().session(scenario) as model:
            set_phase = model.adapter.set_phase

        def keeping(step):
            set_phase(step)
            if re.match(r"default-\d", step.job):
                model.adapter.set_ttl(SetTtl(job=step.job, ttl=None))

        model.adapter.set_phase = keeping
        return nullcontext(model)


@pytest.mark.parametrize(("level", "jobs"), [("core", "-n1"), ("exact", "-n2")])
def test_a_plain_run_includes_variants(tmp_path, monkeypatch, level, jobs):
    monkeypatch.chdir(tmp_path)
    with named(blind=BlindToCopies()):
        ran = CliRunner().invoke(main, ["run", "--target=blind", f"--level={level}", jobs])
        assert (ran.exit_code, ran.output.count("FAILED")) == (1, 1), ran.output
        assert "FAILED vcspec-findings/collector-" in ran.output
        replay = shlex.split(re.search("replay +vcspec (.*)", ran.output)[1])
        assert CliRunner().invoke(main, replay).exit_code == 1


@pytest.mark.go
def test_a_driver_loses_no_reading_when_close_ends_a_thousand_flights(tmp_path):
    steps = "add: p-1..1010, repeat: {times: 1010, steps: [pop]}, close, expect: {flight_gauge: 0}"
    (tmp_path / "case.yaml").write_text(f"title: T\ncovers: [QUEUE-CLOSE]\nsteps: [{steps}]\n")
    ran = CliRunner().invoke(main, ["run", str(tmp_path), "--target=kubernetes-1.36"])
    assert ran.exit_code == 0, ran.output
