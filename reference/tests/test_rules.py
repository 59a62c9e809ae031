"""The models keep every rule, which is written without them, under every profile."""

import itertools
from dataclasses import replace

import pytest

from vcspec.generate.explore import turns
from vcspec.generate.guarantees import Search
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES
from vcspec_reference.rules.history import History

SCENARIOS = 25


@pytest.mark.parametrize(
    ("subject", "profile"),
    [
        (name, profile)
        for name, subject in SUBJECTS.items()
        for profile in (["volcano"] if subject.volcano_only else PROFILES)
    ],
)
def test_the_model_keeps_every_rule(subject, profile):
    sound = PROFILES[profile].without_defects()
    model = ReferenceTarget(sound)
    search = Search(model, sound.traits, frozenset(), late=1000)
    offers = model.info.offers[subject]
    assert all(rule.needs <= offers for rule in SUBJECTS[subject].rules)
    seed = list(PROFILES).index(profile)
    for number, (_, draw) in enumerate(itertools.islice(turns([subject], seed), SCENARIOS)):
        # The model is never late, so it must need no allowance.
        walk = replace(search, late=(0, 1000)[number % 2]).make_up(subject, offers, draw, 1000)
        broken = {name: breach.why for name, breach in walk.recorder.breaches().items()}
        assert not broken, [step.written() for step in walk.recorder.steps]


def test_each_moment_keeps_its_own_state_and_what_it_changed():
    history = History({"start": 400})
    history.begin({"active": [], "reads": {}, "waiting": 0})
    history.record("add", {}, {"active": ["a", "a", "b"], "reads": {"a": 0}, "waiting": 0})
    history.record("advance", {"by": 5}, {"active": ["b"], "reads": {"a": 0}, "waiting": 2})
    history.record("add", {}, {"active": ["c", "b"], "reads": {"a": 0}, "waiting": 2})
    assert [dict(moment.state["active"]) for moment in history] == [
        {"a": 2, "b": 1},
        {"b": 1},
        {"b": 1, "c": 1},
    ]
    assert [m.changed("active", "reads") for m in history] == [["a", "b"], ["a"], ["c"]]
    assert [(m.time, m.before["waiting"]) for m in history] == [(400, 0), (405, 0), (405, 2)]
    assert "a" in history.state["reads"]
    assert list(history.state["active"]) == ["b", "c"]
