"""A large case costs what its steps do, and is judged on the same history as a small one."""

from dataclasses import replace

import pytest

from vcspec.cases.loader import builtin_cases
from vcspec.generate.explore import explore
from vcspec.runner.execute import why_not_applicable
from vcspec.targets.recording import replay
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

NOT_IN_BRIEF = {"gauges", "skew_warnings"}


def changes(target, scenario):
    return [
        {
            part: value
            if isinstance(value, int)
            else {n: value.get(n) for n in moment.changed(part)}
            for part, value in moment.state.items()
            if part not in NOT_IN_BRIEF
        }
        for moment in replay(target, scenario, frozenset()).history
    ]


@pytest.mark.parametrize("defects", [False, True])
def test_brief_replies_give_the_history_that_whole_ones_do(defects):
    profile = PROFILES["volcano"] if defects else PROFILES["volcano"].without_defects()
    model = ReferenceTarget(profile)
    cases = [case for case in builtin_cases() if not why_not_applicable(case, model.info, profile)]
    generated = explore(model.info.offers, profile.traits, seed=0, steps=4000)
    for scenario in (each.scenario for each in (*cases, *generated)):
        assert changes(model, replace(scenario, brief=True)) == changes(model, scenario), scenario
