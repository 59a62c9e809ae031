"""Holds a run's target, hands each of pytest's items its result, and keeps the record."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from importlib.metadata import version

from vcspec.cases.case import Case
from vcspec.cases.loader import shown_path
from vcspec.errors import TargetError
from vcspec.runner.execute import run_case
from vcspec.runner.known import named_defects
from vcspec.runner.known_fit import Listed, excuse_unlisted, predicted
from vcspec.runner.plan import Plan
from vcspec.runner.results import CaseResult, Run, TargetRecord
from vcspec.runner.verdict import conclude
from vcspec.targets.base import Target
from vcspec.targets.profiles import own_defects
from vcspec.targets.registry import open_target, profile_of
from vcspec.text import printable

_MOST_HANGS = 5  # each costs a time-out


class Runner:
    """Each xdist worker has one too, with a target of its own."""

    def __init__(
        self, plan: Plan, on_result: Callable[[CaseResult], None] = lambda _: None
    ) -> None:
        self.plan = plan
        self.run = Run(
            vcspec_version=version("vcspec"),
            target=TargetRecord(name=printable(plan.options.spec.name), version="unknown"),
            level=plan.options.level,
            late_ms=plan.options.late,
            allow_partial=plan.options.allow_partial,
        )
        self._on_result = on_result
        self._stack = ExitStack()
        self._target: Target | None = None
        self._ahead: Iterator[tuple[Case, CaseResult]] = iter(())
        self._unclaimed: dict[str, CaseResult] = {}
        self._broken = self._finished = False
        self._hangs = 0

    def open(self) -> bool:
        """Whether there is a target to run cases on. Raises InputError."""
        if not self._target and not self.run.error:
            spec = self.plan.options.spec
            try:
                self._target = self._stack.enter_context(open_target(spec))
            except TargetError as error:
                self.break_off(str(error))
            else:
                self.run.target = TargetRecord.of(self._target.info)
                self.run.profile = profile_of(spec, self._target).name
        return self._target is not None

    def schedule(self, cases: list[Case]) -> None:
        """Lets the target work ahead of pytest, once the first result is asked for."""
        if self._target:
            self._ahead = self._target.run_each(cases, self._judged)

    def result(self, case: Case) -> CaseResult | None:
        """None once the target is broken. After a crash or a hang it goes on, in a new process."""
        if case.id not in self._unclaimed and not self._broken and self.open():
            for done, result in self._ahead:
                self._unclaimed[done.id] = result
                if done is case:
                    break
            else:
                self._unclaimed[case.id] = self._judged(case)
        found = self._unclaimed.pop(case.id, None)
        if found and found.outcome == "error":
            self._hangs += found.died == "hang"
            self._broken |= not found.died or self._hangs >= _MOST_HANGS
        return found

    def record(self, result: CaseResult) -> None:
        self.run.cases.append(result)
        self._on_result(result)

    def break_off(self, cause: str) -> None:
        """The first cause is the one to tell."""
        if not self.run.error and not any(case.outcome == "error" for case in self.run.cases):
            self.run.error = printable(cause)

    def close(self) -> None:
        try:
            with self._stack:
                getattr(self._ahead, "close", lambda: None)()
        except TargetError as error:
            self.run.error = self.run.error or printable(str(error))
        except KeyboardInterrupt:
            self.break_off("interrupted")

    def finish(self) -> Run:
        if not self._finished:
            self._finished = True
            self.close()
            self.run.cases += self._unclaimed.values()
            conclude(self.run, self.plan, self._target.info if self._target else None)
        return self.run

    def _judged(self, case: Case) -> CaseResult:
        assert self._target
        options, target = self.plan.options, self._target
        profile, of_profile = profile_of(options.spec, target), own_defects(options.spec.profile)
        defects = named_defects(self.plan.known) | of_profile
        result = run_case(case, target, profile, options.level, options.late, defects)
        entry = self.plan.known.get(case.id)
        if not entry and of_profile and result.outcome != "not_applicable":
            entry = predicted(case, profile, of_profile)
        if entry:
            Listed(entry, case, target, profile, options.level, options.late, defects).judge(result)
        else:
            excuse_unlisted(result, case, profile, options.level, options.late, defects)
        wrong = result.failure or result.telling_breach
        result.file, result.line = shown_path(case), case.lines[wrong.step if wrong else 0]
        result.replay = self.plan.replay(case)
        result.reason = result.reason and printable(result.reason)
        if not options.timelines:  # the steps of a failure are told, but not the states
            told = result.timeline if result.outcome != "passed" else []
            result.timeline = [moment.model_copy(update={"state": {}}) for moment in told]
        return result
