"""A case is judged by its expectations, and by the rules of its subject."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import pytest
from faults.fault import Edit, Fault, catalogue
from faults.target import FaultyTarget

from vcspec.base.verbs import Advance
from vcspec.cases.loader import load_file, select_cases
from vcspec.engine.withheld import withheld
from vcspec.errors import TargetError
from vcspec.resources import CASES
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailure, KnownFailures
from vcspec.subjects import SUBJECTS
from vcspec.targets.python import PythonTarget
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.history import History
from vcspec_reference.rules.rule import Breach, rule

PROFILE = PROFILES["volcano"].without_defects()
FINISHED = "create_job: {job: a, ttl: 2}, set_phase: a"


@pytest.fixture
def judged(tmp_path):
    def judge(steps, covers="OURS-1", target=None, more="", own=False, **options):
        path = tmp_path / "case.yaml"
        path.write_text(f"title: T\ncovers: [{covers}]\nsteps: [{steps}]\n{more}")
        (case,) = load_file(path, "case")
        case = case if own else replace(case, path=CASES / "case.yaml")
        return run_case(case, target or ReferenceTarget(PROFILE), PROFILE, **options)

    return judge


@pytest.fixture
def late():
    """A correct collector that is 1 s late."""
    return PythonTarget("unlike_collectors:Tripler", PROFILE, timeout=30)


def listing(*defects):
    """A list that names these defects, for other cases."""
    return KnownFailures({d.id: KnownFailure(case=d.id, defect=d.id) for d in defects})


def changed(target, **info):
    target.info = replace(target.info, **info)
    return target


@rule("QUEUE-DELETE", provoked_by=["fail"])
def backoff_never_ends(history: History) -> Iterator[Breach]:
    """No queue keeps this one."""
    for moment in history:
        for pod in moment.changed("backoff"):
            if pod in moment.before["backoff"] and pod in moment.state["active"]:
                yield Breach(moment, f"{pod} left backoffQ")


@pytest.mark.parametrize("level", ["core", "exact"])
def test_a_rule_that_is_broken_in_the_closing_steps_fails_the_case(judged, monkeypatch, level):
    monkeypatch.setattr(SUBJECTS["queue"], "rules", [backoff_never_ends])
    monkeypatch.setattr(SUBJECTS["queue"], "closing", lambda history: [Advance(by=5000)])
    result = judged("add: web, pop: web, fail: web", level=level)
    (breach,) = result.breaches
    assert (result.outcome, result.failure) == ("failed", None)
    assert (breach.why, breach.step, breach.time_ms) == ("web left backoffQ", 3, 5000)
    assert breach.closing == [{"advance": "5s"}]


def test_a_target_is_not_made_to_wait_longer_than_it_offers(judged, monkeypatch):
    closed = []
    noting = rule("QUEUE-DELETE")(
        lambda history: closed.append((history.closed, history.time)) or ()
    )
    monkeypatch.setattr(SUBJECTS["queue"], "rules", [noting])
    monkeypatch.setattr(SUBJECTS["queue"], "closing", lambda history: [Advance(by=15_000)] * 2)
    for offers in ({"add", "pop"}, {"add", "pop", "long-waits"}):
        judged(
            "add: a, pop: a",
            target=changed(ReferenceTarget(PROFILE), offers={"queue": frozenset(offers)}),
        )
    assert closed == [(False, 15_000), (True, 30_000)]


@pytest.mark.parametrize(
    ("covers", "core"),
    [
        ("TTL-DEADLINE", "passed"),
        ("TTL-DEADLINE, TTL-IN-TIME", "passed"),
        ("TTL-IN-TIME", "failed"),
        ("OURS-1", "failed"),
        ("TTL-DEADLINE, OURS-1", "failed"),
    ],
)
def test_expectations_bind_at_the_core_level_unless_they_are_ours_and_exact(judged, covers, core):
    steps = f"{FINISHED}, expect: {{gone: [a]}}"
    at_core, by_default = judged(steps, covers, level="core"), judged(steps, covers)
    assert (at_core.outcome, at_core.levels.expectations_bind) == (core, core == "failed")
    assert (by_default.outcome, by_default.levels.core) == ("failed", core)


def test_the_rules_see_the_steps_after_an_unmet_expectation(judged):
    target = FaultyTarget(catalogue()["unset-ttl-is-zero"])
    steps = "create_job: a, expect: {gone: [a]}, set_phase: a"
    result = judged(steps, "TTL-DEADLINE", target)
    assert (result.failure.step, result.levels.core) == (2, "failed")
    assert [(breach.requirement, breach.step) for breach in result.breaches] == [("TTL-UNSET", 3)]


@pytest.mark.parametrize(("bound", "outcome"), [(1000, "passed"), (999, "failed")])
def test_what_is_due_may_be_late_up_to_the_bound(judged, late, monkeypatch, bound, outcome):
    monkeypatch.setattr(SUBJECTS["collector"], "rules", [])
    steps = f"{FINISHED}, advance: 2s, expect: {{gone: [a]}}"
    assert judged(steps, target=late, level="core", late=bound).outcome == outcome
    assert judged(steps, target=late, late=bound).outcome == "failed"


def test_waiting_for_what_is_late_does_not_put_off_the_later_steps(judged, late):
    second = "create_job: {job: b, ttl: 1}, set_phase: b, advance: 1s, expect: {gone: [b]}"
    steps = f"{FINISHED}, advance: 2s, expect: {{gone: [a]}}, {second}"
    assert judged(steps, target=late, level="core").outcome == "passed"


def test_a_failure_after_an_excused_delay_is_not_lost(judged, late):
    steps = f"{FINISHED}, advance: 2s, expect: {{gone: [a]}}, create_job: b, expect: {{gone: [b]}}"
    assert judged(steps, target=late, level="core").failure.found == ["b kept"]


@pytest.mark.parametrize(
    ("expect", "outcome"),
    [
        ("reads: {a: {at_least: 1, at_most: 1}}, within: 2s", "passed"),
        ("reads: {a: {at_least: 2}}, within: 2s", "failed"),
        ("reads: {a: {at_most: 0}}, gone: [a], within: 5s", "failed"),
        ("gone: [a], within: 1999ms", "failed"),
    ],
)
def test_counts_and_times_may_be_bounds(judged, expect, outcome):
    assert judged(f"{FINISHED}, expect: {{{expect}}}").outcome == outcome


def test_within_is_met_by_a_state_that_passes_and_not_by_one_before_it(judged):
    steps = "add: a, pop: a, fail: a, advance: %s, expect: {backoff: [a], within: 10s}"
    result = judged(steps % "1s")
    assert (result.outcome, result.timeline[-1].time_ms) == ("passed", 11_000)
    assert judged(steps % "2s").outcome == "failed"


@pytest.mark.parametrize(("level", "covers"), [("core", "TTL-DEADLINE"), ("exact", "TTL-IN-TIME")])
def test_in_real_time_an_early_delete_breaks_its_guarantee_in_any_case(judged, level, covers):
    edit = Edit(old="job.ttl * SECOND", new="(job.ttl - 3600) * SECOND")
    early = Fault(name="early", breaks="TTL-NEVER-EARLY", guarantee="none", edits=(edit,))
    steps = f"{FINISHED}, advance: 2s, expect: {{gone: [a]}}"
    result = judged(steps, covers, changed(FaultyTarget(early), real_time=True), level=level)
    assert (result.levels.core, result.broken) == ("failed", {"TTL-NEVER-EARLY": None})


def test_in_real_time_a_case_that_only_rules_can_judge_needs_a_recording(judged):
    target = changed(ReferenceTarget(PROFILE), real_time=True)
    assert judged(FINISHED, "TTL-IN-TIME", target, "by_rules: true").outcome == "not_applicable"


def test_a_case_for_a_rule_that_cannot_be_checked_does_not_pass(judged):
    offers = {"collector": SUBJECTS["collector"].offers - {"api-log"}}
    target = changed(ReferenceTarget(PROFILE), offers=offers)
    result = judged(FINISHED, "TTL-NO-HOT-LOOP", target, "by_rules: true")
    assert (result.outcome, result.reason) == (
        "not_applicable",
        "the target does not offer api-log",
    )


GATED = "add_node: n, submit_pod: {pod: a, gated: true}, advance: 1s"


@pytest.mark.parametrize(
    ("listed", "outcome", "defect"),
    [
        ({Trait.BINDS_GATED_PODS, Trait.NEVER_PARKS}, "known", "binds-gated-pods"),
        ({Trait.NEVER_PARKS}, "failed", None),
    ],
)
def test_a_breach_is_known_only_by_a_listed_defect_that_causes_it(judged, listed, outcome, defect):
    target = ReferenceTarget(Profile("volcano", PROFILE.traits | {Trait.BINDS_GATED_PODS}))
    result = judged(GATED, "SCHED-GATES", target, "by_rules: true", known=listing(*listed))
    assert (result.outcome, result.breaches[0].defect) == (outcome, defect)


class BreaksDown(ReferenceTarget):
    @contextmanager
    def session(self, scenario):
        with super().session(scenario) as send:

            def answer(step):
                if step.verb == "delete":
                    raise TargetError("it crashed")
                return send(step)

            yield answer


def test_a_breakdown_after_a_wrong_answer_does_not_take_the_failures_place(judged):
    steps, target = "add: a, expect: {%s: [a]}, delete: a", BreaksDown(PROFILE)
    assert judged(steps % "parked", target=target).outcome == "failed"
    assert judged(steps % "active", target=target).outcome == "error"
    assert judged(steps % "parked", "QUEUE-ADD", target, level="core").outcome == "error"


@pytest.mark.parametrize("profile", PROFILES.values(), ids=PROFILES)
def test_only_what_a_driver_could_offer_is_asked_for(profile):
    for name, subject in SUBJECTS.items():
        offers = subject.offers_with(profile.traits) - subject.model_only - subject.cluster_only
        assert withheld(name, offers, profile.without_defects().traits, set()) == {}


def test_an_offer_that_is_left_out_leaves_its_requirements_untested():
    lacking = withheld(
        "collector", SUBJECTS["collector"].offers - {"refuse:delete"}, PROFILE.traits, set()
    )
    assert lacking["TTL-KEEPS-TRYING"] == {"refuse:delete"}
    assert "TTL-NEVER-EARLY" not in lacking


@pytest.mark.parametrize(("place", "outcome"), [("backoff", "failed"), ("active", "passed")])
def test_at_the_core_level_your_own_expectations_bind_whatever_they_cover(judged, place, outcome):
    steps = f"add: web, expect: {{{place}: [web]}}"
    assert judged(steps, "QUEUE-ADD", own=True, level="core").outcome == outcome


def test_a_list_must_name_a_case_whose_expectation_its_defect_fails():
    (case,) = select_cases(["queue/gauges/gated-on-activate"])
    target = ReferenceTarget(Profile("volcano", PROFILE.traits | {Trait.GAUGES_DRIFT}))
    assert run_case(case, target, PROFILE, known=listing(Trait.GAUGES_DRIFT)).outcome == "failed"
