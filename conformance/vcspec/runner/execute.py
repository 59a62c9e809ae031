"""One case on one target."""

import time
from collections.abc import Iterable, Iterator
from contextlib import nullcontext

from vcspec.base import Mismatch, Reply
from vcspec.base.verbs import Advance
from vcspec.cases.case import Case, Scenario
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.errors import Died, TargetError
from vcspec.requirements import Level
from vcspec.runner.expectations import Unmet
from vcspec.runner.judging import Trial
from vcspec.runner.levels import binds_at_core
from vcspec.runner.results import CaseResult, Moment
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target, TargetInfo
from vcspec.targets.recording import LARGE, collecting_seldom
from vcspec_reference.profiles import Profile, Trait
from vcspec_reference.rules.history import DEFAULT_LATE

_NO_RULES = "only rules could judge it, and they need virtual time"
AND_THEN = "and then "  # opens the reason of a case whose target broke down after a wrong answer
_NO_ANSWER = Mismatch("an answer", "none")


def lacks(target: TargetInfo, scenario: Scenario) -> str | None:
    """Why the target cannot be put through this scenario, if it cannot."""
    if scenario.subject not in target.offers:
        return f"the target has no {scenario.subject}"
    missing = sorted(needs(scenario) - target.offers[scenario.subject])
    if MODEL_ONLY.intersection(missing):
        return "model only"
    if reason := target.why_not(scenario):
        return reason
    features = SUBJECTS[scenario.subject].features
    words = [f"{need} ({features[need]})" if need in features else need for need in missing]
    return f"the target does not offer {', '.join(words)}" if missing else None


def why_not_applicable(case: Case, target: TargetInfo, profile: Profile) -> str | None:
    for trait, wanted in case.when.items():
        if (trait in profile.traits) != wanted:
            return f"the profile {profile.name} {'lacks' if wanted else 'has'} {trait.id}"
    return lacks(target, case.scenario) or (_unchecked(case, target) if case.by_rules else None)


def _unchecked(case: Case, target: TargetInfo) -> str | None:
    """Why the rules that are to judge it cannot."""
    if target.real_time:
        return _NO_RULES
    subject = case.scenario.subject
    rules = [*SUBJECTS[subject].rules, *SUBJECTS[subject].exact_rules]
    rules = [rule for rule in rules if rule.requirement in case.covers]
    missing = {need for rule in rules for need in rule.needs} - target.offers[subject]
    return f"the target does not offer {', '.join(sorted(missing))}" if missing else None


def moments(
    scenario: Scenario, numbers: Iterable[int], replies: Iterable[Reply]
) -> Iterator[Moment]:
    now = scenario.given.start
    for step, number, reply in zip(scenario.steps, numbers, replies, strict=False):
        now += step.by if isinstance(step, Advance) else 0
        yield Moment.model_construct(
            number=number,
            time_ms=now,
            step=step.written(),
            state=dict(reply["state"]),
            result=reply.get("result"),
        )


def run_case(
    case: Case,
    target: Target,
    profile: Profile,
    level: Level = "exact",
    late: int = DEFAULT_LATE,
    defects: frozenset[Trait] = frozenset(),
) -> CaseResult:
    """Takes every step and then the closing ones, and judges the case at `level`.

    `late` is in milliseconds. `defects` are those named anywhere in the target's known failures.

    A case that ran has `levels`, with its result at each level and its breaches, and `outcome` is
    the one for `level`. `failure` is an unmet expectation; a case that failed without one has a
    breach whose `defect` is None. With only breaches that `defects` account for, it is "known".
    The timeline ends at the failure, and has no closing steps. In a large case, most of its moments
    have an empty state.
    """
    scenario = case.scenario
    result = CaseResult(
        id=case.id,
        title=case.title,
        covers=list(case.covers),
        subject=scenario.subject,
        outcome="not_applicable",
        reason=why_not_applicable(case, target.info, profile),
        model_only=bool(needs(scenario) & MODEL_ONLY),
        given=scenario.given.model_dump(context="file", exclude_unset=True),
    )
    if level == "core" and target.info.real_time and not binds_at_core(case.covers):
        result.reason = result.reason or _NO_RULES
    if result.reason:
        return result
    started = time.monotonic()
    trial = Trial(case, target, profile, level, late, defects)
    shown = len(scenario.steps)
    try:
        with collecting_seldom() if len(scenario.steps) > LARGE else nullcontext():
            result.levels, unmet = trial.run()
        result.outcome = result.levels.exact or result.levels.core or "not_applicable"
        if unmet:
            result.failure, shown = unmet.failure(case), unmet.index + 1
        if trial.later_error:
            result.reason = f"{AND_THEN}{trial.later_error}"
    except TargetError as error:
        result.outcome, result.reason = "error", str(error)
        if isinstance(error, Died):
            index = min(len(trial.expectations.replies), len(scenario.steps) - 1)
            result.died, result.failure = error.how, Unmet(index, [_NO_ANSWER]).failure(case)
    result.defect = next((b.defect for b in result.breaches if result.outcome == "known"), None)
    result.seconds = round(time.monotonic() - started, 4)
    result.timeline = list(moments(scenario, case.numbers[:shown], trial.expectations.replies))
    return result
