"""One case on one target: played once, and judged at both levels."""

import time
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import partial

from vcspec.cases.case import Case
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.engine.attribute import Finding
from vcspec.engine.judge.expectations import Unmet, first_at_core, unmet_expectations
from vcspec.engine.judge.guarantees import Broken, Judgement, judge
from vcspec.engine.play import collecting_seldom, play, play_whole
from vcspec.engine.transcript import Terms, Transcript
from vcspec.errors import TargetError
from vcspec.requirements import Level, is_guarantee, requirements
from vcspec.resources import CASES
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.known import KnownFailures
from vcspec.runner.results import BrokenRule, CaseResult, Failure, Levels, Outcome, moments
from vcspec.targets.base import Brief, Target
from vcspec_reference.profiles import TRAITS, Profile
from vcspec_reference.rules.history import DEFAULT_LATE

_MOST_STATES = 400  # in a timeline; a longer one has those after its first and last written steps
_AT_EACH_END = 6


def run_case(
    case: Case,
    target: Target,
    profile: Profile,
    level: Level = "exact",
    late: int = DEFAULT_LATE,
    known: KnownFailures | None = None,
    states: bool = True,
) -> CaseResult:
    """The timeline ends at the failure. Without `states`, a case that passed has none."""
    scenario, known, started = case.scenario, known or KnownFailures(), time.monotonic()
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
    binds = _binds_at_core(case, level)
    if result.reason:
        return result
    terms = Terms(profile.without_defects().traits, known.defects, target.info.late or late)
    transcript, unmet, at_core = Transcript.of(target.info, scenario, terms), None, None
    brief = Brief.of(case, expects=binds or level == "exact")
    with collecting_seldom():
        try:
            play_whole(target, transcript, brief)
            unmet = unmet_expectations(transcript, case.by_rules)
            at_core = first_at_core(unmet * binds, partial(play, target, terms=terms))
        except TargetError as error:  # which makes no earlier answer any less wrong
            result.broke_off, result.reason = True, str(error)
            unmet = unmet_expectations(transcript, case.by_rules)
        if death := transcript.death:
            result.died, result.reason = death.how, str(death)
        judgement = judge(transcript, case.covers if case.by_rules else ())
        # In real time, expectations that are not judged are not waited for either.
        unwaited = transcript.recording and not brief.expects
        unsure = unmet or judgement.broken or result.broke_off or unwaited
        stale = None if unsure else known.why_stale(case, transcript)
        last = _fill_in(result, case, judgement, level, known, unmet, at_core, stale)
    if states or result.outcome != "passed":
        numbers = case.numbers[: last + 1]
        result.timeline = list(moments(transcript, numbers, _drawn(numbers) if states else ()))
    result.seconds = round(time.monotonic() - started, 4)
    return result


def _binds_at_core(case: Case, level: Level) -> bool:
    """Whether its expectations do. A user's own case must never pass with one that is false."""
    foreign = any(name not in requirements() for name in case.covers)
    own = level == "core" and not case.path.resolve().is_relative_to(CASES)
    return own or foreign or all(map(is_guarantee, case.covers))


def _fill_in(
    result: CaseResult,
    case: Case,
    judgement: Judgement,
    level: Level,
    known: KnownFailures,
    unmet: list[Unmet],
    at_core: Unmet | None,
    stale: str | None,
) -> int:
    """Returns the last step that is worth telling."""
    binds = _binds_at_core(case, level)
    broken_at_core = [b for b in judgement.broken if binds or is_guarantee(b.requirement)]
    core: list[Finding] = [*filter(None, [at_core]), *broken_at_core]
    broken = judgement.broken if level == "exact" else broken_at_core
    asked: list[Finding] = [*unmet, *filter(None, [at_core]), *broken] if level == "exact" else core
    defects, misfit = known.explain(case, asked, next(iter(unmet), None))

    def outcome(findings: Sequence[Finding], judged_at: Level) -> Outcome:
        if any(finding not in defects for finding in findings) or (stale and judged_at == level):
            return "failed"
        return "error" if result.broke_off else "known" if findings else "passed"

    result.levels = Levels(
        core=outcome(core, "core") if binds or judgement.exercised or result.broke_off else None,
        exact=outcome(asked, "exact") if level == "exact" else None,
        rules_checked=judgement.by_all,
        expectations_bind=binds,
        breaches=[_as_breach(each, case, defects.get(each)) for each in broken],
    )
    result.outcome = result.levels.exact or result.levels.core or "not_applicable"
    result.exercised, result.stale = sorted(judgement.exercised), bool(stale)
    result.broken = dict(_guarantees(case, core, defects))
    if result.outcome == "known":
        entry = known.entries.get(case.id)
        raced = (race.id for race in known.races if race.id in defects.values())
        result.defect = next(raced, entry.defect if entry else defects[asked[0]])
    result.reason = "\n".join(filter(None, [stale, misfit, result.reason])) or None
    if result.outcome == "not_applicable":
        result.reason = "only rules could judge it, and in real time it exercised none"
    failures = (f for f in asked if isinstance(f, Unmet) or (f.death and not f.closing))
    first = min(failures, key=lambda finding: (finding in defects, finding.index), default=None)
    result.failure = _as_failure(first, case) if first else None
    return first.index if first else len(case.numbers) - 1


def _guarantees(
    case: Case, findings: list[Finding], defects: Mapping[Finding, str]
) -> Iterator[tuple[str, str | None]]:
    """An expectation stands for all that its case covers, unless a defect says which it breaks.
    A live case ends at its first failure, so there a broken rule says which."""
    ruled = {defects.get(f) for f in findings if isinstance(f, Broken) and f.transcript.real_time}
    for finding in sorted(findings, key=lambda finding: finding not in defects):
        defect = defects.get(finding)
        if isinstance(finding, Unmet) and defect in ruled:
            continue
        names = [finding.requirement] if isinstance(finding, Broken) else list(case.covers)
        if defect and defect in TRAITS and TRAITS[defect].requirement in names:
            names = [TRAITS[defect].requirement]
        yield from ((name, defect) for name in names if is_guarantee(name))


def _as_breach(broken: Broken, case: Case, defect: str | None) -> BrokenRule:
    return BrokenRule(
        requirement=broken.requirement,
        why=broken.why,
        step=case.number_of(broken.index),
        time_ms=broken.transcript.time_after(broken.index),
        closing=[step.written() for step in broken.closing],
        defect=defect,
    )


def _as_failure(finding: Finding, case: Case) -> Failure:
    unmet = finding.mismatches if isinstance(finding, Unmet) else []
    return Failure(
        step=case.number_of(finding.index),
        time_ms=finding.transcript.time_after(finding.index),
        expected=[mismatch.expected for mismatch in unmet] or ["an answer"],
        found=[mismatch.found for mismatch in unmet] or ["none"],
    )


def _drawn(numbers: Sequence[int]) -> Container[int]:
    if len(numbers) <= _MOST_STATES:
        return range(len(numbers))
    ends = sorted({number: index for index, number in enumerate(numbers)}.values())
    return {*ends[:_AT_EACH_END], *ends[-_AT_EACH_END:]}
