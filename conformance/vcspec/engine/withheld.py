"""The core requirements that go unchecked because of what a target does not offer."""

from collections.abc import Set
from functools import cache

from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import needs
from vcspec.engine.judge.guarantees import judge
from vcspec.engine.play import on_sound_model
from vcspec.engine.transcript import Traits
from vcspec.subjects import SUBJECTS


def withheld(
    subject: str, offers: frozenset[str], behaviours: Traits, exercised: Set[str]
) -> dict[str, frozenset[str]]:
    """Each with the offers that it lacks. What no driver of this profile has is not asked for."""
    described = SUBJECTS[subject]
    possible = described.offers_with(behaviours) - described.model_only
    wanted: dict[str, set[str]] = {}
    for rule in described.rules:
        wanted.setdefault(rule.requirement, set()).update(rule.needs, rule.provoked_by)
    lacking = {}
    for requirement, by_its_rules in wanted.items():
        missing = (possible & by_its_rules) - offers
        if not missing and requirement not in exercised and possible - offers:
            missing = _fewest_that_exercise(requirement, subject, offers, possible, behaviours)
        if missing:
            lacking[requirement] = missing
    return lacking


def _fewest_that_exercise(
    requirement: str, subject: str, offers: Set[str], possible: Set[str], behaviours: Traits
) -> frozenset[str]:
    """The further offers of the first built-in case that exercises it on the model."""
    ways = [
        (len(needed - offers), requirement not in case.covers, number, needed - offers)
        for number, case in enumerate(builtin_cases())
        if case.scenario.subject == subject and (needed := needs(case.scenario)) <= possible
    ]
    fitting = (way for *_, n, way in sorted(ways) if requirement in _exercised_by(n, behaviours))
    return next(fitting, frozenset())


@cache
def _exercised_by(case: int, behaviours: Traits) -> set[str]:
    return judge(on_sound_model(builtin_cases()[case].scenario, behaviours, closing=True)).exercised
