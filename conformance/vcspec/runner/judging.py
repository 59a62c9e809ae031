"""Judges a case at both levels: by its expectations, and by the rules of its subject."""

from collections.abc import Iterator
from dataclasses import dataclass

from vcspec.base import Expect
from vcspec.cases.case import Case
from vcspec.errors import TargetError
from vcspec.requirements import Level
from vcspec.runner.expectations import Expectations, Unmet
from vcspec.runner.levels import BrokenRule, Levels, Verdict, binds_at_core
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.defects import Defects, Suspects
from vcspec.targets.recording import Recorder, recording
from vcspec_reference.profiles import Profile


@dataclass
class Trial:
    case: Case
    target: Target
    profile: Profile
    level: Level
    late: int
    defects: Defects

    def __post_init__(self) -> None:
        self.expectations = Expectations(self.case)
        self.later_error: TargetError | None = None
        self._binds = binds_at_core(self.case.covers)

    def run(self) -> tuple[Levels, Unmet | None]:
        """With the first expectation that is not met at the level that was asked for."""
        if self.target.info.real_time:
            self.expectations.check_in_real_time(self.target)
            return self._by_expectations_alone()
        try:
            return self._in_full()
        except TargetError as error:
            # What it does after a wrong answer does not make that answer any less of a verdict.
            if self.level == "exact" and self.expectations.exact:
                self.later_error = error
                levels, unmet = self._by_expectations_alone()
                return levels.model_copy(update={"core": "failed"}), unmet
            raise

    def _by_expectations_alone(self) -> tuple[Levels, Unmet | None]:
        unmet = self.expectations.exact
        verdict = _verdict(unmet, [])
        return Levels(
            core=verdict if self._binds else None,
            exact=verdict if self.level == "exact" else None,
            rules_checked=False,
            expectations_bind=self._binds,
        ), unmet

    def _in_full(self) -> tuple[Levels, Unmet | None]:
        expectations = self.expectations
        with recording(self.target, self.case.scenario, self.profile.traits, self.late) as recorder:
            if self.case.by_rules and self.level == "exact":
                exact_rules = SUBJECTS[self.case.scenario.subject].exact_rules
                recorder.exact_rules = [r for r in exact_rules if r.requirement in self.case.covers]
            expectations.check(recorder)
            recorder.close()
        breaches = list(self._breaches(recorder))
        exact_only = {rule.requirement for rule in recorder.exact_rules}
        at_core = expectations.first_at_core(self.target, self.late) if self._binds else None
        return Levels(
            core=_verdict(at_core, [b for b in breaches if b.requirement not in exact_only]),
            exact=_verdict(expectations.exact, breaches) if self.level == "exact" else None,
            expectations_bind=self._binds,
            breaches=breaches,
        ), expectations.exact if self.level == "exact" else at_core

    def _breaches(self, recorder: Recorder) -> Iterator[BrokenRule]:
        pairs = zip(self.case.scenario.steps, self.case.numbers, strict=True)
        numbers = [number for step, number in pairs if not isinstance(step, Expect)]
        suspects = Suspects(recorder, self.defects)
        for requirement, breach in recorder.breaches().items():
            moment, defect = breach.moment, suspects.blamed_for(requirement, breach)
            closing = recorder.steps[len(numbers) : moment.index + 1]
            yield BrokenRule(
                requirement=requirement,
                why=breach.why,
                step=self.case.numbers[-1] if moment.closing else numbers[moment.index],
                time_ms=moment.time,
                closing=[step.written() for step in closing],
                defect=defect.id if defect else None,
            )


def _verdict(unmet: Unmet | None, breaches: list[BrokenRule]) -> Verdict:
    if unmet or any(breach.defect is None for breach in breaches):
        return "failed"
    return "known" if breaches else "passed"
