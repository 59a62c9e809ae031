"""The core requirements that a target's offers leave untested."""

from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import needs
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import Profile


def untested(subject: str, offers: frozenset[str], profile: Profile) -> dict[str, frozenset[str]]:
    """Each such requirement of the subject, with the fewest further offers that would test it.

    One is tested if its rules can be checked and provoked, and a built-in case that covers it
    applies. What no driver of this profile could offer is not asked for.
    """
    described = SUBJECTS[subject]
    possible = described.offers_with(profile.traits) - described.model_only
    cases = [
        (case.covers, needed)
        for case in builtin_cases()
        if case.scenario.subject == subject
        and all((trait in profile.traits) == wanted for trait, wanted in case.when.items())
        and (needed := needs(case.scenario)) <= possible
    ]
    for_rules: dict[str, set[str]] = {}
    for rule in described.rules:
        for_rules.setdefault(rule.requirement, set()).update(rule.needs, rule.provoked_by)
    lacking = {}
    for requirement, wanted in for_rules.items():
        ways = [needed for covers, needed in cases if requirement in covers]
        missing = (((way | wanted) & possible) - offers for way in ways)
        if fewest := min(missing, key=lambda way: (len(way), sorted(way)), default=None):
            lacking[requirement] = fewest
    return lacking
