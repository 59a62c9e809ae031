"""The models keep every rule, and a rule counts as exercised only where it was provoked."""

import pytest
import yaml
from hypothesis import HealthCheck, given, note, settings
from hypothesis import strategies as st

from vcspec.base import Draw, Expect, Given
from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import needs
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import Model
from vcspec_reference import PROFILES
from vcspec_reference.rules.history import History

PAIRS = [
    (name, profile)
    for name, subject in SUBJECTS.items()
    for profile in (["volcano"] if subject.volcano_only else PROFILES)
]
QUICK = settings(
    max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)


class Played:
    """A scenario on the model without defects, and its history."""

    def __init__(self, subject, setting, profile="volcano", late=1000):
        self.subject, traits = SUBJECTS[subject], PROFILES[profile].without_defects().traits
        self.history = History(setting.model_dump(), traits, self.subject.offers_with(traits), late)
        self.model = Model(subject, setting, traits)
        self.first = self.model(Expect.model_construct())["state"]
        self.history.show(self.first)

    def take(self, step):
        reply = self.model(step)
        if not isinstance(step, Expect):
            arguments = step.message()
            verb = arguments.pop("verb")
            self.history.record(verb, arguments, reply["state"], reply.get("result"))
        return reply

    def close(self):
        for step in self.subject.closing(self.history):
            self.take(step)
        self.history.closed = True


class Drawn(Draw):
    """Each choice is Hypothesis's, so that a scenario shrinks choice by choice."""

    def __init__(self, data):
        self._draw = data.draw

    def pick(self, options):
        return options[self._draw(st.integers(0, len(options) - 1))]

    def one_in(self, odds):
        return self.pick(range(odds)) == odds - 1


def generate(data, subject, profile="volcano", late=1000):
    kind, draw = SUBJECTS[subject].core_moves or SUBJECTS[subject].moves, Drawn(data)
    offers = SUBJECTS[subject].offers_with(PROFILES[profile].traits)
    played = Played(subject, setting := kind.setting(draw, offers), profile, late)
    moves = kind(setting, played.first)
    moves.history = played.history
    weighted = [move for move, weight in kind.weights.items() for _ in range(weight)]
    for _ in range(draw.pick((1, 2, 5, 10, 20, 30, 40, 50))):
        for step in moves.propose(draw.pick(weighted), draw):
            if not offers.issuperset(step.needs()) or not moves.allows(step):
                break
            note(step.written())
            moves.follow(step, played.take(step))
    return played


def breaches(rules, history):
    return {rule.requirement: found.why for rule in rules if (found := rule(history).breach)}


@pytest.mark.parametrize(("subject", "profile"), PAIRS)
@QUICK
@given(data=st.data(), late=st.sampled_from([1000, 0]))  # the model needs no allowance
def test_the_model_keeps_every_rule(subject, profile, data, late):
    played = generate(data, subject, profile, late)
    played.close()
    assert breaches(played.subject.rules, played.history) == {}


def play(subject, steps, setting="{}"):
    played = Played(subject, Given.model_validate(yaml.safe_load(setting)))
    for written in steps:
        verb, _, arguments = written.partition(" ")
        arguments = yaml.safe_load(f"{{{arguments}}}")
        step = played.subject.verbs[verb]
        if verb.startswith("admit_"):
            arguments["outcome"] = "accepted"  # an expectation, which nothing here reads
        played.take(step.model_validate(arguments))
    return played.history


CREATED, WAIT, POP = "create_job job: a, ttl: 2", "advance by: 5000", "pop"
FINISHED = [CREATED, "set_phase job: a"]
FLYING = ["add pod: a", POP]
REJECTED = [*FLYING, "fail pod: a, rejectors: [Fit]"]
NODE = "add_node node: node-1"

# Each rule is exercised by these steps, and is not if any one that is marked "!" is left out.
PROVOCATIONS = {
    "never_early": [CREATED, "!set_phase job: a", "!advance by: 1500"],
    "kept_without_a_ttl": ["create_job job: a", "!set_phase job: a", f"!{WAIT}"],
    "kept_until_finished": [CREATED, "!set_phase job: a, phase: Aborted", f"!{WAIT}"],
    "kept_without_a_finish_time": [CREATED, "!set_phase job: a, at: null", f"!{WAIT}"],
    "deleted_in_time": [*FINISHED, "!advance by: 2500", WAIT],
    "collector.keeps_trying": [*FINISHED, "!refuse call: get, of: a, times: 1", "advance by: 2500"],
    "collector.no_hot_loop": [*FINISHED, "!refuse call: delete, of: a", f"!{WAIT}"],
    "deletes_have_a_precondition": [*FINISHED, f"!{WAIT}"],
    "successors_are_spared": [*FINISHED, "!freeze_cache", "!create_job job: a#2", f"!{WAIT}"],
    "cache_is_not_trusted": [*FINISHED, "!freeze_cache", "!set_ttl job: a, ttl: 30", f"!{WAIT}"],
    "survives_a_restart": [*FINISHED, "stop", WAIT, "!start"],
    "idle_while_switched_off": ["!stop", *FINISHED, f"!{WAIT}"],
    "edits_take_effect": [*FINISHED, "!set_ttl job: a, ttl: 30", f"!{WAIT}"],
    "counts_from_the_recorded_time": [*FINISHED, "!set_phase job: a, at: -5000", WAIT],
    "final_phases_are_alike": [
        *FINISHED,
        "!set_phase job: a, phase: Terminated",
        "advance by: 2000",
    ],
    "finalizers_hold": [f"{CREATED}, finalizer: true", "!set_phase job: a", WAIT],
    "dependants_share_their_jobs_fate": [*FINISHED, "!add_dependant job: a, name: b", f"!{WAIT}"],
    "one_place": [*REJECTED, "!event event: Node/Add", POP, WAIT],
    "not_lost": [*FLYING, "!fail pod: a", WAIT, f"!{POP}"],
    "handed_once": [*FLYING, f"!{POP}", f"!{WAIT}"],
    "stays_deleted": ["!add pod: a", "!delete pod: a", f"!{POP}", f"!{WAIT}"],
    "latest_version": ["add pod: a", "!update pod: a, labels: {v: two}", f"!{POP}"],
    "priority": ["!add pod: a", "add pod: b, priority: 1", f"!{WAIT}", POP, POP],
    "no_starvation": ["!add pod: a", "!advance by: 1000", "!add pod: b", f"!{WAIT}", f"!{POP}"],
    "pop_wakes": [f"!{POP}", "add pod: a", POP],
    "close_releases": [f"!{POP}", "!close"],
    "retry": [*FLYING, "!fail pod: a", WAIT, f"!{POP}"],
    "queue.no_hot_loop": [*FLYING, "fail pod: a", f"!{POP}", WAIT, POP],
    "event_heard": [*REJECTED, "!event event: Node/Add", WAIT, f"!{POP}"],
    "activate_heard": [*REJECTED, "!activate pod: a", WAIT, f"!{POP}"],
    "not_stranded": [*REJECTED, "!advance by: 600000", f"!{POP}"],
    "gate_holds": ["!gate pod: a", "add pod: a", f"!{POP}", f"!{WAIT}"],
    "gate_freed": [
        *["!gate pod: a, by: Fit", "add pod: a", "!ungate pod: a, by: Fit"],
        *["!event event: Node/Add", POP],
    ],
    "no_overcommit": [f"!{NODE}", "!submit_pod pod: a", "submit_pod pod: b", f"!{WAIT}"],
    "bound_for_good_to_a_real_node": [f"!{NODE}", "!submit_pod pod: a", WAIT],
    "scheduler.keeps_trying": [
        NODE,
        "!refuse call: bind, of: a, times: 1",
        "submit_pod pod: a",
        WAIT,
    ],
    "scheduler.no_hot_loop": [NODE, "!refuse call: bind, of: a", "submit_pod pod: a", f"!{WAIT}"],
    "gated_pods_are_left_alone": [f"!{NODE}", "submit_pod pod: a, gated: true", f"!{WAIT}"],
    "higher_priority_first": [
        *["stop", NODE, "!submit_pod pod: a", "submit_pod pod: b, priority: 1", "start", WAIT]
    ],
    "submitted_urgency_gains_nothing": [
        *["stop", NODE, "!submit_pod pod: a, priority: 1, urgency: '50'", "submit_pod pod: b"],
        *["submit_pod pod: c, priority: 2", "start", WAIT],
    ],
    "waiting_pods_reserve_nothing": [
        *[NODE, "!submit_pod pod: a, cpu: 2, priority: 1", WAIT, "!submit_pod pod: b", WAIT]
    ],
    "only_whole_numbers_pass": ["!admit_job set: {ttlSecondsAfterFinished: 1.5}", "!admit_job"],
    "zero_is_the_least_that_passes": [
        "!admit_job set: {ttlSecondsAfterFinished: -1}",
        "!admit_job",
    ],
    "only_a_missing_ttl_is_filled_in": [
        "!admit_job",
        "admit_job set: {ttlSecondsAfterFinished: 5}",
    ],
    "jobs_can_grow_and_change_priority": [
        *["!admit_edit change: {tasks.0.replicas: 9}", "admit_edit change: {maxRetry: 7}"]
    ],
    "only_open_leaves_take_jobs": ["!admit_job set: {queue: root}", "admit_job"],
}
LAYERS = "admission: {crd: true, webhook: true, default_ttl: true}"


@pytest.mark.parametrize(
    ("subject", "rule"),
    [
        pytest.param(name, rule, id=f"{name}.{rule.check.__name__}")
        for name, subject in SUBJECTS.items()
        for rule in subject.rules
    ],
)
def test_a_rule_is_exercised_only_by_its_provocation(subject, rule):
    name, setting = rule.check.__name__, LAYERS if subject == "admission" else "{}"
    marked = PROVOCATIONS.get(name) or PROVOCATIONS[f"{subject}.{name}"]
    steps = [step.removeprefix("!") for step in marked]
    ruling = rule(play(subject, steps, setting))
    assert (ruling.exercised, ruling.breach) == (True, None)
    for left_out in (index for index, step in enumerate(marked) if step.startswith("!")):
        rest = steps[:left_out] + steps[left_out + 1 :]
        assert not rule(play(subject, rest, setting)).exercised, steps[left_out]


@pytest.mark.parametrize(("subject", "profile"), PAIRS)
def test_the_built_in_cases_exercise_every_rule(subject, profile):
    traits, idle = PROFILES[profile].without_defects().traits, list(SUBJECTS[subject].rules)
    offers = SUBJECTS[subject].offers_with(traits)
    assert all(rule.needs <= offers for rule in idle)
    for case in builtin_cases():
        wanted = any(rule.requirement in case.covers for rule in idle)
        if wanted and case.scenario.subject == subject and needs(case.scenario) <= offers:
            played = Played(subject, case.scenario.given, profile)
            for step in case.scenario.steps:
                played.take(step)
            played.close()
            idle = [rule for rule in idle if not rule(played.history).exercised]
    assert [rule.check.__name__ for rule in idle] == []
