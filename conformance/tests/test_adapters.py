"""An adapter tells only of the objects that a step touched, and misses no change by it."""

import random
from contextlib import suppress

import pytest

from vcspec.base import Given, Setup
from vcspec.cases.loader import builtin_cases
from vcspec.errors import Died
from vcspec.generate.explore import explore
from vcspec.subjects import SUBJECTS
from vcspec.subjects.collector.verbs import RunJob
from vcspec.subjects.queue.verbs import Add, Pop
from vcspec.subjects.scheduler.verbs import SubmitPod
from vcspec.targets.reference import Model, ReferenceTarget
from vcspec_reference import PROFILES, Pod, QueuedPod, SchedulingQueue

VOLCANO = PROFILES["volcano"]
SOUND = VOLCANO.without_defects().traits
SOME = SOUND.union(random.Random(0).sample(sorted(VOLCANO.traits - SOUND, key=str), 15))


def assert_folded_replies_are_whole(scenario, traits):
    model = Model(scenario.subject, scenario.given, traits)
    with suppress(Died):
        for step in scenario.steps:
            folded, adapter = model(step)["state"], model.adapter
            whole = adapter._state(adapter._among(list(adapter._namesakes)))
            whole = {part: sorted(v) if isinstance(v, list) else v for part, v in whole.items()}
            assert dict(folded) == whole, (step, scenario)


@pytest.mark.parametrize(
    "traits",
    [SOUND, SOME, VOLCANO.traits, PROFILES["kubernetes-1.37"].traits],
    ids=["no defect", "some defects", "volcano", "kubernetes-1.37"],
)
def test_folded_replies_are_the_whole_states(traits):
    generated = explore(ReferenceTarget(VOLCANO).info.offers, traits, seed=0, steps=2000)
    for each in (*builtin_cases(), *generated):
        assert_folded_replies_are_whole(each.scenario, traits)


def adapter_of(subject, own_class=None):
    return SUBJECTS[subject].adapter(Setup(Given(), SOUND, own_class))


@pytest.mark.parametrize(
    ("subject", "step_for"),
    [
        ("queue", lambda name: Add(pod=name)),
        ("collector", lambda name: RunJob(job=name, ttl=0)),
        ("scheduler", lambda name: SubmitPod(pod=name)),
    ],
)
def test_a_reply_leaves_out_the_bystanders(subject, step_for):
    adapter = adapter_of(subject)
    replies = [adapter.perform(step_for(name)) for name in ("idle", "web")]
    assert replies[1]["among"] == ["web"]
    assert "idle" in str(replies[0]["state"])
    assert "idle" not in str(replies[1]["state"])


def test_a_users_class_is_told_of_whole_even_in_a_pod_that_it_made_up():
    class Inventing(SchedulingQueue):
        def pop(self):
            return QueuedPod(Pod("ghost", "ghost"), queued_at=0)

    adapter = adapter_of("queue", Inventing)
    adapter.perform(Add(pod="web"))
    reply = adapter.perform(Pop())
    assert "among" not in reply
    assert (reply["state"]["active"], reply["state"]["held"]) == (["web"], ["ghost"])
