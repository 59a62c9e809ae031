"""Puts a case to a target, and judges it by its expectations and by the rules."""

from dataclasses import dataclass, field

from vcspec.base import Expect, Reply
from vcspec.cases.case import Case
from vcspec.requirements import Level
from vcspec.runner.levels import BrokenRule, Levels, Verdict, binds_at_core
from vcspec.runner.results import Failure
from vcspec.targets.base import Target
from vcspec.targets.recording import recording
from vcspec_reference.profiles import Profile, Trait


@dataclass
class Trial:
    case: Case
    target: Target
    profile: Profile
    level: Level
    late: int
    defects: frozenset[Trait]
    replies: list[Reply] = field(default_factory=list)

    def run(self) -> tuple[Levels, Failure | None]:
        scenario, failure, numbers = self.case.scenario, None, []
        binds = binds_at_core(self.case.covers)
        with recording(self.target, scenario, self.profile.traits, self.late) as recorder:
            for step, number in zip(scenario.steps, self.case.numbers, strict=True):
                reply = recorder.take(step)
                numbers += [number] * (not isinstance(step, Expect))
                if failure:
                    continue
                self.replies.append(reply)
                if (binds or self.level == "exact") and (unmet := list(step.mismatches(reply))):
                    failure = Failure(
                        step=number,
                        time_ms=recorder.history.time,
                        expected=[mismatch.expected for mismatch in unmet],
                        found=[mismatch.found for mismatch in unmet],
                    )
            recorder.close()
        breaches = [
            BrokenRule(
                requirement=name,
                why=breach.why,
                step=self.case.numbers[-1] if breach.moment.closing else numbers[at],
                time_ms=breach.moment.time,
                closing=[step.written() for step in recorder.steps[len(numbers) : at + 1]],
            )
            for name, breach in recorder.breaches().items()
            for at in [breach.moment.index]
        ]
        core: Verdict = "failed" if breaches or (binds and failure) else "passed"
        exact: Verdict = "failed" if breaches or failure else "passed"
        return Levels(
            core=core,
            exact=exact if self.level == "exact" else None,
            expectations_bind=binds,
            breaches=breaches,
        ), failure
