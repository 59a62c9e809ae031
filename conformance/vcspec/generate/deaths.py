"""The steps at which a target crashes or hangs."""

from collections.abc import Sequence
from dataclasses import dataclass

from vcspec.base import Reply
from vcspec.base.verbs import Advance
from vcspec.cases.case import Scenario
from vcspec.errors import Died
from vcspec.generate.lockstep import prefix, replies_of
from vcspec.generate.shrink import shrink
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import Profile, Trait


@dataclass(frozen=True)
class Death:
    """It comes at the scenario's last step."""

    scenario: Scenario
    died: Died
    found_by: str = ""


def death_in(scenario: Scenario, replies: Sequence[Reply], found_by: str = "") -> Death | None:
    for index, reply in enumerate(replies):
        if "died" in reply:
            return Death(prefix(scenario, index + 1), reply["died"], found_by)
    return None


def is_known(death: Death, traits: frozenset[Trait]) -> bool:
    """Whether the model with these defects dies at the same step, or just before it settles."""
    model, steps = ReferenceTarget(Profile("", traits)), death.scenario.steps
    modelled = death_in(death.scenario, replies_of(model, death.scenario))
    if modelled is None:
        return False
    last = len(modelled.scenario.steps) - 1
    waits = all(isinstance(step, Advance) for step in steps[last + 1 :])
    return waits and all(map(SUBJECTS[death.scenario.subject].is_unsettled, steps[last:-1]))


def smallest(death: Death, target: Target, traits: frozenset[Trait]) -> Death:
    def dies_so(scenario: Scenario) -> Death | None:
        found = death_in(scenario, replies_of(target, scenario), death.found_by)
        alike = found and found.died.how == death.died.how and not is_known(found, traits)
        return found if alike else None

    return shrink(death, dies_so)
