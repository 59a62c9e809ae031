"""One case on one target."""

import time
from collections.abc import Iterable, Iterator

from vcspec.base import Reply
from vcspec.base.verbs import Advance
from vcspec.cases.case import Case, Scenario
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.errors import TargetError
from vcspec.runner.results import CaseResult, Failure, Moment
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target, TargetInfo
from vcspec_reference.profiles import Profile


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
    return lacks(target, case.scenario)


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
            state=reply["state"],
            result=reply.get("result"),
        )


def run_case(case: Case, target: Target, profile: Profile) -> CaseResult:
    """Stops at the first step whose expectation is not met."""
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
    if result.reason:
        return result
    started = time.monotonic()
    replies: list[Reply] = []
    mismatches = []
    try:
        with target.session(scenario) as send:
            for step in scenario.steps:
                replies.append(send(step))
                if mismatches := list(step.mismatches(replies[-1])):
                    break
        result.outcome = "failed" if mismatches else "passed"
    except TargetError as error:
        result.outcome, result.reason = "error", str(error)
    result.seconds = round(time.monotonic() - started, 4)
    result.timeline = list(moments(scenario, case.numbers, replies))
    if result.outcome == "failed":
        result.failure = Failure(
            step=result.timeline[-1].number,
            time_ms=result.timeline[-1].time_ms,
            expected=[mismatch.expected for mismatch in mismatches],
            found=[mismatch.found for mismatch in mismatches],
        )
    return result
