"""Whether a case can be put to a target."""

from vcspec.cases.case import Case, Scenario
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetInfo
from vcspec_reference.profiles import Profile


def lacks(target: TargetInfo, scenario: Scenario, called: str = "the target") -> str | None:
    """Why the target cannot be put through this scenario, if it cannot."""
    if scenario.subject not in target.offers:
        return f"{called} has no {scenario.subject}"
    missing = sorted(needs(scenario) - target.offers[scenario.subject])
    if MODEL_ONLY.intersection(missing):
        return "model only"
    if reason := target.why_not(scenario):
        return reason
    features = SUBJECTS[scenario.subject].features
    words = [f"{need} ({features[need]})" if need in features else need for need in missing]
    return f"{called} does not offer {', '.join(words)}" if missing else None


def why_not_applicable(case: Case, target: TargetInfo, profile: Profile) -> str | None:
    for trait, wanted in case.when.items():
        if (trait in profile.traits) != wanted:
            return f"the profile {profile.name} {'lacks' if wanted else 'has'} {trait.id}"
    return lacks(target, case.scenario) or (_beyond_rules(case, target) if case.by_rules else None)


def _beyond_rules(case: Case, target: TargetInfo) -> str | None:
    """Why the rules that are to judge it cannot."""
    subject = case.scenario.subject
    if target.real_time and subject not in target.records:
        return "only rules could judge it, and they need virtual time"
    rules = SUBJECTS[subject].rules_for(case.covers)
    missing = {need for rule in rules for need in rule.needs} - target.offers[subject]
    return f"the target does not offer {', '.join(sorted(missing))}" if missing else None
