"""vcspec fuzz --exhaustive, -n, and what a saved finding may demand."""

import itertools
import shlex
import sys
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import pytest
from click.testing import CliRunner
from faults.commands import named
from faults.fault import Edit, Fault, catalogue
from faults.target import FaultyTarget
from searching import fuzz, search

from vcspec.cli import main
from vcspec.engine.lockstep import Lockstep
from vcspec.engine.transcript import Transcript
from vcspec.engine.workers import Jobs
from vcspec.generate.exhaustive import search_all
from vcspec.subjects import SUBJECTS
from vcspec.targets.gobuild import go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.rule import Breach, rule

SOUND = PROFILES["volcano"].without_defects()


def vcspec(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def only(subject, target):
    target.info = replace(target.info, offers={subject: target.info.offers[subject]})
    return target


def states_after(subject, space, moves):
    """What the model shows after each move, or None if it cannot take them all."""
    lockstep = Lockstep(Transcript(subject, space.given), SOUND.traits, generated=True)
    for number, move in enumerate(moves, 1):
        step = space.step(move, lockstep.model.adapter, number)
        if step is None or not lockstep.take(step):
            return None
    return repr(space.situation(lockstep.model.adapter))


@pytest.mark.parametrize(("subject", "objects"), [("queue", 1), ("collector", 2)])
def test_merging_loses_no_state_that_some_sequence_reaches(subject, objects, monkeypatch):
    space_type = SUBJECTS[subject].space
    given = next(iter(space_type.settings(SUBJECTS[subject].offers)))
    monkeypatch.setattr(space_type, "settings", lambda offers: [given])
    space = space_type(given, objects)
    sequences = (s for n in range(4) for s in itertools.product(space.moves, repeat=n))
    reached = {states_after(subject, space, moves) for moves in sequences} - {None}
    findings = search_all(search(only(subject, ReferenceTarget(SOUND)), SOUND), 3, 4 - 3 // objects)
    assert findings.covered[0].states == len(reached)


def test_it_says_what_it_covered():
    result = vcspec("fuzz", "--target", "reference", "--exhaustive", 2, "--pair-depth", 1)
    assert result.exit_code == 0
    assert "queue, one pod: every sequence up to depth 2; " in result.output
    assert "collector, two Jobs: every sequence up to depth 1; " in result.output
    assert result.output.count("SchedulerQueueingHints: false") == 8
    assert "left out: admission and scheduler" in result.output


@pytest.mark.parametrize(
    "arguments",
    [["--exhaustive", 10], ["--exhaustive", 2, "--seed", 0], ["--pair-depth", 2], ["-n", 0]],
)
def test_options_that_do_not_go_together_are_refused(arguments):
    assert vcspec("fuzz", "--target", "reference", *arguments).exit_code == 2


def test_it_finds_a_pod_that_two_changes_of_an_update_wake(monkeypatch):
    space = SUBJECTS["queue"].space
    early_pop_off = list(space.settings(SUBJECTS["queue"].offers))[4]
    monkeypatch.setattr(space, "settings", lambda offers: [early_pop_off])
    edit = Edit(old="may_move_on and", new="False and")
    fault = Fault(name="once", breaks="QUEUE-HINT-PENDING", guarantee="none", edits=(edit,))
    findings = search_all(search(only("queue", FaultyTarget(fault)), SOUND), 4, 1)
    verbs = [step.verb for step in findings.finding.scenario.steps]
    assert verbs == ["add", "pop", "fail", "update"]


def test_a_sentence_that_the_model_contradicts_is_found_and_replayed(tmp_path, monkeypatch):
    @rule("QUEUE-ADD")
    def always_active(history):
        for moment in history:
            if moment.verb == "add" and not moment.state["active"]:
                yield Breach(moment, "it is not in activeQ")

    monkeypatch.setattr(SUBJECTS["queue"], "exact_rules", [always_active])
    found = vcspec("fuzz", "--target", "reference", "--exhaustive", 2, "--save", tmp_path)
    assert (found.exit_code, "<-- it is not in activeQ" in found.output) == (1, True)
    assert vcspec("run", tmp_path).exit_code == 1
    assert vcspec("run", tmp_path, "--level", "core").exit_code == 1  # it is the user's own case


@pytest.mark.parametrize(("fault", "found"), [("early-pop-not-counted", False), ("ttl-zero", True)])
def test_at_the_core_level_it_finds_only_what_breaks_a_guarantee(fault, found):
    edit = Edit(old="job.ttl * SECOND", new="0")
    early = Fault(name="early", breaks="TTL-NEVER-EARLY", guarantee="none", edits=(edit,))
    target = FaultyTarget(catalogue().get(fault, early))
    findings = search_all(search(target, target.specification, "core"), 2, 2)
    assert bool(findings.finding) == found


@pytest.mark.parametrize("fault", [None, "failures-forgotten", "node-never-shrinks"])
def test_the_findings_for_a_seed_are_the_same_whatever_the_number_of_workers(fault):
    target = FaultyTarget(catalogue()[fault]) if fault else ReferenceTarget(SOUND)
    target = only("scheduler", target) if fault == "node-never-shrinks" else target
    found = partial(fuzz, target, SOUND, seed=1, steps=20_000 if fault else 1234, minimal=False)
    alone, together = found(), found(jobs=Jobs(3, partial(nullcontext, target)))
    assert alone == together
    assert bool(alone.finding) if fault else alone.steps.total() == 1234


def test_workers_start_drivers_of_their_own_and_cover_the_same():
    driver = "exec:" + shlex.join([sys.executable, "-m", "vcspec", "serve"])
    arguments = ["fuzz", "--target", driver, "--exhaustive", 2, "--pair-depth", 1]
    alone, together = vcspec(*arguments), vcspec(*arguments, "-n", 2)
    assert (together.exit_code, together.output) == (0, alone.output)


def profile_file(folder, *defects):
    (folder / "profile.yaml").write_text(f"like: volcano\ndefects: [{', '.join(defects)}]\n")
    return folder / "profile.yaml"


def test_a_listed_defect_that_the_target_lacks_is_named_and_not_demanded(tmp_path):
    profile = profile_file(tmp_path, "sweep-skips-gated")
    driver = "exec:" + shlex.join([sys.executable, "-m", "vcspec", "serve"])
    found = vcspec("fuzz", "--target", driver, "--profile", profile, "--save", tmp_path / "found")
    assert found.exit_code == 1
    assert "does not show the defect sweep-skips-gated" in found.output
    assert not (tmp_path / "found").exists()


def test_a_finding_beside_a_defect_is_saved_with_the_right_answer(tmp_path):
    edit = Edit(old="queued.rejectors |= {refuser}", new="self._rejected_by[refuser] += 2")
    fault = Fault(name="twice", breaks="QUEUE-GATE", guarantee="none", edits=(edit,))
    defective = Profile(SOUND.name, SOUND.traits | {Trait.GATE_COUNTS_AGAIN})
    target = FaultyTarget(fault)
    target._traits = defective.traits
    options = [
        "--profile",
        profile_file(tmp_path, "gate-counts-again"),
        "--save",
        tmp_path / "found",
    ]
    with named(twice=target):
        assert vcspec("fuzz", "--target=twice", *options).exit_code == 1
    assert vcspec("run", tmp_path / "found").exit_code == 0


@pytest.mark.go
@pytest.mark.parametrize("target", go_targets())
def test_every_short_scenario_agrees_with_the_real_code(target):
    result = vcspec("fuzz", "--target", target, "--exhaustive", 4, "--pair-depth", 3)
    assert result.exit_code == 0, result.output
