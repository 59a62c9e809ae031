"""Whether a listed case failed in the way that is known, or in a new one."""

import json
from dataclasses import dataclass

from vcspec.cases.case import Case
from vcspec.requirements import Level
from vcspec.resources import CASES
from vcspec.runner.execute import AND_THEN, run_case
from vcspec.runner.expectations import first_failing_step
from vcspec.runner.known import KnownFailure
from vcspec.runner.levels import BrokenRule, Levels, Verdict
from vcspec.runner.results import CaseResult
from vcspec.targets.base import Target
from vcspec.targets.defects import Defects, blame
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import Profile, Trait


class _Predicted(KnownFailure):
    """It is in no list, but follows from the defects of a profile file."""


def predicted(case: Case, profile: Profile, defects: Defects) -> KnownFailure | None:
    """Where the model fails the case with these defects, and not without them."""

    def failing_step(chosen: Defects) -> int | None:
        model = ReferenceTarget(Profile(profile.name, profile.without_defects().traits | chosen))
        return first_failing_step(case, model)

    step = failing_step(defects)
    defect = blame(defects, lambda chosen: failing_step(chosen) == step) if step else None
    return _Predicted(case=case.id, defect=defect.id, step=step) if defect else None


@dataclass(frozen=True)
class Listed:
    entry: KnownFailure
    case: Case
    target: Target
    profile: Profile
    level: Level
    late: int
    defects: frozenset[Trait]  # all that the list names

    def judge(self, result: CaseResult) -> None:
        defect = self.entry.defect
        if result.outcome == "passed" and self._is_stale():
            result.outcome = "failed"
            result.reason = f"it passes, but is listed as a known failure ({defect}); unlist it"
            if isinstance(self.entry, _Predicted):
                result.reason = f"it passes, but the profile has {defect}; remove that defect"
        elif result.died or _broke_down(result):  # known only if the model dies of a defect too
            if self.entry.trait and self._model_fails_so(result, self.entry.trait):
                _mark_known(result, defect, self.level)
        elif result.outcome == "failed" and (news := self._news(result)):
            result.reason = f"its known failure ({defect}) {news}"
        elif result.outcome in ("failed", "known"):
            _mark_known(result, defect, self.level)

    def _is_stale(self) -> bool:
        """One list serves both levels, and a case may fail only at the exact one."""
        if self.entry.racy or self.level == "exact":
            return not self.entry.racy
        return (exact := self._at_exact_level()) is not None and exact.outcome == "passed"

    def _at_exact_level(self) -> CaseResult | None:
        if self.target.info.real_time or self.level == "exact":
            return None
        return run_case(self.case, self.target, self.profile, "exact", self.late, self.defects)

    def _news(self, result: CaseResult) -> str | None:
        entry, failure = self.entry, result.failure
        steps = [failure.step] if failure else [breach.step for breach in _unexplained(result)]
        if entry.step is not None and entry.step not in steps:
            exact = None if failure else self._at_exact_level()
            if not (exact and exact.failure and exact.failure.step == entry.step):
                return f"is at step {entry.step}, and this is step {', '.join(map(str, steps))}"
        found = [*(failure.found if failure else ()), *(b.why for b in _unexplained(result))]
        words = json.dumps(found, ensure_ascii=False)
        if entry.found is not None:
            return None if set(found) <= set(entry.found) else f"is not this one, found: {words}"
        if entry.trait and not entry.racy and not self._model_fails_so(result, entry.trait):
            return f"shows otherwise on the model; if this is it, list it with found: {words}"
        return None

    def _model_fails_so(self, result: CaseResult, defect: Trait) -> bool:
        """Defects bear on each other, and a fork may have fixed some of its profile's."""
        sound = self.profile.without_defects().traits
        for traits in (self.profile.traits | {defect}, sound | self.defects, sound | {defect}):
            model = ReferenceTarget(Profile(self.profile.name, traits))
            if self._alike(result, run_case(self.case, model, self.profile, self.level, self.late)):
                return True
        return False

    def _alike(self, result: CaseResult, modelled: CaseResult) -> bool:
        ours, theirs = result.failure, modelled.failure
        if _broke_down(result) and not _broke_down(modelled):
            return False
        if self.target.info.real_time and ours:
            # Counts and reasons differ in real time, and a defect may show at another step.
            if theirs and theirs.step == ours.step:
                return set(ours.expected) <= set(theirs.expected)
            return self.entry.step is not None
        if ours and not (theirs and (ours.step, ours.found) == (theirs.step, theirs.found)):
            return False
        breached = {(breach.requirement, breach.step) for breach in modelled.breaches}
        return all((b.requirement, b.step) in breached for b in _unexplained(result))


def excuse_unlisted(
    result: CaseResult, case: Case, profile: Profile, level: Level, late: int, defects: Defects
) -> None:
    """A built-in case that a listed defect fails in just this way is known, so that a list outlives
    the release that adds the case."""
    if not result.failure or _unexplained(result) or not case.path.is_relative_to(CASES):
        return

    def fails_so(chosen: Defects) -> bool:
        model = ReferenceTarget(Profile(profile.name, profile.without_defects().traits | chosen))
        modelled = run_case(case, model, profile, level, late)
        return modelled.failure == result.failure and _broke_down(modelled) >= _broke_down(result)

    if defect := blame(defects, fails_so):
        _mark_known(result, defect.id, level)


def _mark_known(result: CaseResult, defect: str, level: Level) -> None:
    result.outcome, result.defect = "known", defect
    if result.died:
        exact: Verdict | None = "known" if level == "exact" else None
        result.levels = Levels(core="known", exact=exact, rules_checked=False)
    for each in ("core", "exact"):
        if getattr(result.levels, each, None) == "failed":
            setattr(result.levels, each, "known")


def _unexplained(result: CaseResult) -> list[BrokenRule]:
    return [breach for breach in result.breaches if breach.defect is None]


def _broke_down(result: CaseResult) -> bool:
    return (result.reason or "").startswith(AND_THEN)
