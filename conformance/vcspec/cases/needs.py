"""What a scenario needs of a target."""

from vcspec.base import LONG_WAIT
from vcspec.cases.case import Scenario
from vcspec.subjects import SUBJECTS

MODEL_ONLY = frozenset(offer for subject in SUBJECTS.values() for offer in subject.model_only)


def duration(scenario: Scenario) -> int:
    return sum(step.duration() for step in scenario.steps)


def needs(scenario: Scenario) -> frozenset[str]:
    needed = {need for step in scenario.steps for need in step.needs()}
    needed.update(SUBJECTS[scenario.subject].needs(scenario.given, scenario.steps))
    if duration(scenario) > LONG_WAIT:
        needed.add("long-waits")
    return frozenset(needed)
