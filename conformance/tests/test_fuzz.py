import itertools
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import hard_places
import pytest
from click.testing import CliRunner
from faults.fault import catalogue
from faults.target import FaultyTarget
from searching import fuzz

from vcspec.base.values import key_of
from vcspec.cases import coherence
from vcspec.cases.loader import load_file
from vcspec.cli import main
from vcspec.engine.attribute import defect_behind
from vcspec.engine.judge.likeness import Divergence
from vcspec.generate import casefile
from vcspec.generate.explore import explore
from vcspec.generate.fuzz import DEFAULT_STEPS
from vcspec.runner.execute import run_case
from vcspec.subjects import SUBJECTS
from vcspec.targets.gobuild import go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.rule import Breach, rule

SPECIFICATION = PROFILES["volcano"].without_defects()


def vcspec(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def scenarios(seed, steps):
    offers = ReferenceTarget(SPECIFICATION).info.offers
    return [run.scenario for run in explore(offers, SPECIFICATION.traits, seed, steps)]


def test_the_default_budget_reaches_every_hard_place():
    offers = ReferenceTarget(SPECIFICATION).info.offers
    runs = explore(offers, SPECIFICATION.traits, 0, DEFAULT_STEPS)
    reached = {(run.subject, place) for run in runs for place in hard_places.reached_in(run)}
    assert sorted({(s, p) for s, places in hard_places.ALL.items() for p in places} - reached) == []


def test_fuzz_counts_the_scenarios_that_exercised_each_guarantee():
    output = vcspec("fuzz", "--target", "reference", "--steps", "2000").output
    scenarios = int(re.search(r"steps in (\d+) scenarios", output)[1])
    counts = {name: int(n) for n, name in re.findall(r"^ +(\d+) ([A-Z-]+)$", output, re.MULTILINE)}
    assert sum(n for name, n in counts.items() if name.endswith("-SURVIVES")) == scenarios
    assert 0 < counts["QUEUE-RETRY"] < counts["QUEUE-SURVIVES"]


def test_a_seed_decides_the_scenarios():
    assert scenarios(1, 300) == scenarios(1, 300) != scenarios(2, 300)


def test_a_generated_scenario_is_a_case_but_for_faults_whose_pod_never_came():
    for scenario in scenarios(3, 8000):
        for index, problem in coherence.problems(scenario):
            step = scenario.steps[index]
            assert step.verb in ("gate", "ungate", "refuse", "stall", "mend"), problem
            assert problem.startswith("no earlier step creates")
            made = {key_of(name) for each in scenario.steps for name in each.introduces()}
            assert step.verb.endswith("gate") or key_of(step.of) not in made, problem


def test_a_fault_may_be_mended_before_its_pod_comes(tmp_path):
    steps = "stall: {call: bind, of: web}, mend: {call: bind, of: web}, submit_pod: web"
    case = f"title: T\ncovers: [SCHED-BIND]\nby_rules: true\nsteps: [{steps}]"
    (tmp_path / "early.yaml").write_text(case)
    assert len(load_file(tmp_path / "early.yaml", "early")[0].scenario.steps) == 3


@pytest.mark.parametrize("subject", ["QUEUE", "TTL", "ADMIT", "SCHED"])
def test_a_saved_divergence_fails_on_the_fault_and_passes_on_the_model(tmp_path, subject):
    faults = [f for f in catalogue().values() if f.breaks.startswith(subject) and f.edits]
    saved = 0
    for fault in faults[:: len(faults) // 4]:
        target = FaultyTarget(fault)
        profile = target.specification
        if isinstance(divergence := fuzz(target, profile, steps=5000).finding, Divergence):
            path = tmp_path / "found.yaml"
            path.write_text(
                casefile.case_text(divergence, "found", casefile.nearest_requirement(divergence))
            )
            (case,) = load_file(path, "found")
            assert run_case(case, target, profile).outcome == "failed", fault.name
            assert run_case(case, ReferenceTarget(profile), profile).outcome == "passed", fault.name
            saved += 1
    assert saved


def test_a_divergence_is_minimal():
    target = FaultyTarget(catalogue()["flush-one-window-early"])
    steps = fuzz(target, target.specification).finding.scenario.steps
    assert sorted(step.verb for step in steps) == ["add", "advance", "fail", "pop"]


class WrongOnce(ReferenceTarget):
    def __init__(self, wrong_step):
        super().__init__(SPECIFICATION)
        self.countdown = itertools.count(wrong_step, -1)

    @contextmanager
    def session(self, scenario):
        with super().session(scenario) as send:

            def answer(step):
                reply = send(step)
                wrong = step.verb != "expect" and next(self.countdown) == 1
                return reply | {"state": {**reply["state"], "cycle": -1}} if wrong else reply

            yield answer


def test_every_reply_is_compared_although_the_model_runs_ahead():
    for step in range(1, 66):
        findings = fuzz(WrongOnce(step), SPECIFICATION, steps=65, minimal=False)
        assert (findings.steps.total(), findings.finding.parts) == (step, ["cycle"])


def test_the_printed_replay_command_fails_the_same_way(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    driver = "exec:" + shlex.join([sys.executable, "-m", "faults", "flush-one-window-early"])
    found = vcspec("fuzz", "--target", driver)
    assert found.exit_code == 1
    replayed = vcspec(*shlex.split(re.search("replay +vcspec (.*)", found.output)[1]))
    assert replayed.exit_code == 1
    assert re.search(".*<-- found .*", found.output)[0] in replayed.output


def test_a_defect_is_searched_past_only_if_it_is_switched_on():
    defective = PROFILES["kubernetes-1.34"]
    target = ReferenceTarget(defective)
    assert fuzz(target, defective.without_defects(), minimal=False).finding
    assert fuzz(target, defective, steps=3000).finding is None


def test_a_target_that_offers_too_little_does_not_pass():
    hello = '{"protocol": 1, "name": "idle", "version": "1", "offers": {"queue": ["add"]}}'
    result = vcspec("fuzz", "--target", "exec:" + shlex.join(["echo", hello]))
    assert result.exit_code == 1
    assert "0 steps" in result.output
    assert "left out: queue, since the target does not offer long-waits, pop" in result.output
    assert "left out: collector, since the target has none" in result.output


def core(target, profile=SPECIFICATION, **options):
    return fuzz(target, profile, level="core", **options)


@pytest.mark.parametrize("subject", ["QUEUE", "TTL", "ADMIT", "SCHED"])
def test_a_saved_breach_fails_on_the_fault_and_passes_on_the_model(tmp_path, subject):
    faults = [f for f in catalogue().values() if f.guarantee.startswith(subject) and f.edits]
    saved = 0
    for fault in faults[:: len(faults) // 2]:
        target = FaultyTarget(fault)
        profile, offers = target.specification, target.info.offers
        (name,) = (n for n, s in SUBJECTS.items() if s.requirement.startswith(subject))
        target.info = replace(target.info, offers={name: offers[name]})
        if broken := core(target, profile, steps=3000).finding:
            path = tmp_path / "found.yaml"
            path.write_text(casefile.breach_text(broken))
            (case,) = load_file(path, "found")
            again = run_case(case, target, profile, "core")
            assert broken.requirement in [b.requirement for b in again.breaches], fault.name
            assert run_case(case, ReferenceTarget(profile), profile).outcome == "passed", fault.name
            saved += 1
    assert saved


def test_the_core_level_goes_on_where_a_target_is_only_unlike_the_model():
    target = FaultyTarget(catalogue()["flush-one-window-early"])
    assert fuzz(target, SPECIFICATION, steps=2000, minimal=False).finding
    findings = core(target, steps=2000)
    assert (findings.finding, findings.steps.total()) == (None, 2000)


def test_a_listed_defect_is_searched_past_at_the_core_level_and_hides_no_other_breach():
    def having(*defects):
        return Profile("volcano", SPECIFICATION.traits | set(defects))

    listed, other = Trait.SWEEP_SKIPS_GATED, Trait.ADD_COPIES_BACKOFF_POD
    found = core(ReferenceTarget(having(listed)), minimal=False)
    assert defect_behind(found.finding, listed) == listed
    steps = found.steps.total() + 500
    assert not core(ReferenceTarget(having(listed)), having(listed), steps=steps).finding
    both = core(ReferenceTarget(having(listed, other)), having(listed), minimal=False)
    assert defect_behind(both.finding, other) == other


def test_the_default_level_checks_the_rules_too(monkeypatch):
    never = rule("QUEUE-DELETE")(lambda h: (Breach(m, "no") for m in h if m.verb == "delete"))
    monkeypatch.setattr(SUBJECTS["queue"], "rules", [never])
    findings = fuzz(ReferenceTarget(SPECIFICATION), SPECIFICATION, steps=2000)
    assert [step.verb for step in findings.finding.scenario.steps][1:] == ["delete"]


def test_a_breach_names_its_guarantee_replays_and_leaves_only_its_case_behind(tmp_path):
    def in_folder(*arguments):
        env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-m", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    target = "python:unlike_collectors:OneMillisecondEarly"
    found = in_folder("vcspec", "fuzz", "--target", target, "--level", "core", "--late", "2s")
    assert (found.returncode, found.stdout.splitlines()[1]) == (1, "  TTL-NEVER-EARLY: new")
    assert [path.name for path in tmp_path.iterdir()] == ["vcspec-findings"]
    command = re.search("replay +(.*--late 2s)", found.stdout)[1]
    replayed = in_folder(*shlex.split(command))
    assert (replayed.returncode, "TTL-NEVER-EARLY (core)" in replayed.stdout) == (1, True)


@pytest.mark.parametrize(("target", "status"), [("local", 2), ("exec:./missing", 3)])
def test_a_target_that_cannot_be_fuzzed_gets_no_verdict(target, status):
    assert vcspec("fuzz", "--target", target).exit_code == status


@pytest.mark.go
@pytest.mark.parametrize(("level", "steps"), [("exact", "10000"), ("core", "3000")])
@pytest.mark.parametrize("target", go_targets())
def test_the_real_code_follows_the_model_and_keeps_the_rules(target, level, steps, tmp_path):
    options = ["--level", level, "--steps", steps, "--save", str(tmp_path)]
    result = vcspec("fuzz", "--target", target, *options)
    assert result.exit_code == 0, result.output
    assert f"{steps} steps" in result.output
