"""The queue's rules at their edges, on written histories of a queue that shows no places."""

from copy import deepcopy

import pytest

from vcspec_reference.rules.history import History
from vcspec_reference.rules.queue import guarantees as rules
from vcspec_reference.rules.rule import rules_in

GIVEN = {
    "features": {"SchedulerQueueingHints": True},
    "initial_backoff": 1000,
    "max_backoff": 10_000,
    "max_parked": 300_000,
    "plugins": {"Fit": {"Node/Add": "queue", "Node/Delete": "skip"}},
}


class Written:
    def __init__(self, late=1000, **given):
        self.history = History(GIVEN | given, late=late)
        self.state = {"active": [], "backoff": [], "parked": [], "held": [], "waiting": 0}
        self.history.show(deepcopy(self.state))

    def step(self, verb, result=None, **arguments):
        self.history.record(verb, arguments, deepcopy(self.state), result)
        return self

    def add(self, pod, priority=0, urgency=None):
        return self.step("add", pod=pod, priority=priority, urgency=urgency, labels={}, affinity={})

    def pop(self, pod, **details):
        self.state["held"].append(pod)
        return self.step("pop", {"outcome": "pod", "pod": pod, **details})

    def block(self):
        self.state["waiting"] += 1
        return self.step("pop", {"outcome": "blocked"})

    def fail(self, pod, *rejectors):
        self.state["held"].remove(pod)
        return self.step("fail", {"outcome": "accepted"}, pod=pod, rejectors=rejectors, pending=[])

    def event(self, event, only=None):
        return self.step("event", event=event, about=None, only=only)

    def activate(self, pod, *also):
        return self.step("activate", pod=pod, also=also)

    def wait(self, by):
        return self.step("advance", by=by)

    def broken(self):
        return {rule.requirement for rule in rules_in(rules) if rule(self.history).breach}


def flying(**settings):
    return Written(**settings).add("web").pop("web")


def ungated():
    gated = Written().step("gate", pod="web", by="Fit", error=False).add("web")
    return gated.wait(10**6).step("ungate", pod="web", by="Fit")


def rejected():
    return flying().fail("web", "Fit")


DEADLINES = {
    "added": (lambda: Written().add("web"), 1000, "NOT-LOST"),
    "lateness": (lambda: Written(late=3000).add("web"), 3000, "NOT-LOST"),
    "error": (lambda: flying().fail("web"), 17_000, "RETRY"),
    "long-backoff": (lambda: flying(max_backoff=60_000).fail("web"), 92_000, "RETRY"),
    "short-backoff": (lambda: flying(max_backoff=100).fail("web"), 17_000, "RETRY"),
    "event": (lambda: rejected().wait(5000).event("Node/Add"), 17_000, "EVENT-HEARD"),
    "in-flight": (lambda: flying().event("Node/Add").fail("web", "Fit"), 17_000, "EVENT-HEARD"),
    "skipped": (lambda: rejected().event("Node/Delete"), 617_000, "NOT-STRANDED"),
    "pre-check": (lambda: rejected().event("Node/Add", only=[]), 617_000, "NOT-STRANDED"),
    "activated": (lambda: rejected().activate("web"), 17_000, "ACTIVATE-HEARD"),
    "activated with another": (lambda: rejected().activate("db", "web"), 17_000, "ACTIVATE-HEARD"),
    "old-rejectors": (
        lambda: rejected().pop("web", rejectors=["Fit"]).fail("web"),
        617_000,
        "NOT-STRANDED",
    ),
    "no-rejectors": (lambda: rejected().pop("web", rejectors=[]).fail("web"), 17_000, "RETRY"),
    "silent-gate": (ungated, 617_000, "GATE-FREED"),
    "gate-event": (lambda: ungated().event("Node/Add"), 17_000, "GATE-FREED"),
}


@pytest.mark.parametrize(("start", "deadline", "name"), DEADLINES.values(), ids=DEADLINES)
def test_a_pop_may_block_until_the_deadline_and_no_longer(start, deadline, name):
    written = start().block().wait(deadline - 1)
    assert written.broken() == set()
    assert written.wait(1).broken() == {f"QUEUE-{name}", "QUEUE-NOT-LOST"}


@pytest.mark.parametrize(
    ("gap", "given", "broken"),
    [(50, {}, set()), (49, {}, {"QUEUE-NO-HOT-LOOP"}), (49, {"max_backoff": 49}, set())],
)
def test_twenty_retries_a_second_are_the_most_unless_the_settings_ask_for_more(gap, given, broken):
    written = flying(**given)
    for _ in range(21):
        written.fail("web").wait(gap).pop("web")
    assert written.broken() == broken


@pytest.mark.parametrize(
    ("age", "urgency", "broken"),
    [(1000, None, {"QUEUE-PRIORITY"}), (999, None, set()), (1000, "-1", set())],
)
def test_priority_binds_once_a_pod_of_the_same_urgency_must_be_ready(age, urgency, broken):
    written = Written().add("high", 1, urgency).wait(age).add("low")
    assert written.pop("low").broken() == broken


@pytest.mark.parametrize(
    ("newer", "waiting", "broken"),
    [(20, 1, set()), (21, 1, {"QUEUE-NO-STARVATION"}), (30, 2, set())],
)
def test_ten_newer_equals_may_overtake_a_pod_for_each_that_was_queued(newer, waiting, broken):
    written = Written()
    for number in range(waiting):
        written.add(f"old-{number}")
    written.wait(1000)
    for number in range(newer):
        written.add(f"new-{number}").pop(f"new-{number}")
    assert written.broken() == broken


def test_pods_that_were_queued_at_one_instant_may_come_out_in_any_order():
    written = Written(late=0).add("old")
    for number in range(50):
        written.add(f"new-{number}").pop(f"new-{number}")
    assert written.broken() == set()
