"""A run of cases on one target, for `vcspec run` and for the pytest plugin alike."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from vcspec.cases.case import Case
from vcspec.cases.loader import shown_path
from vcspec.engine.transcript import Terms
from vcspec.engine.workers import Jobs, workers
from vcspec.errors import TargetError, VcspecError
from vcspec.generate.fuzz import fuzz
from vcspec.generate.search import Findings, Search
from vcspec.runner import findings
from vcspec.runner.conclusion import chosen_whole, conclude
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailures
from vcspec.runner.plan import Plan, RunOptions
from vcspec.runner.results import CaseResult, Run, TargetRecord
from vcspec.targets.base import Target
from vcspec.targets.registry import open_target, profile_of
from vcspec.text import printable
from vcspec_reference.profiles import TRAITS

_MOST_HANGS = 5  # each costs a time-out
_MOST_RACES = 7  # that one case may meet; a failure after those is no race's
STEPS = 16_000  # of the search that follows the cases


def run_cases(options: RunOptions, on_result: Callable[[CaseResult], None] = lambda _: None) -> Run:
    """Raises InputError. A target that cannot be run is recorded, with the results so far."""
    with running(Plan.of(options)) as runner:
        with closing(runner.results(runner.plan.cases, options.jobs)) as results:
            for result in results:
                runner.run.cases.append(result)
                on_result(result)
        runner.search_after_cases(options.jobs)
    return runner.finish()


@contextmanager
def running(plan: Plan) -> Iterator["Runner"]:
    with closing(Runner(plan)) as runner:
        try:
            yield runner
        except KeyboardInterrupt:
            runner.break_off("interrupted")


class Runner:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.run = Run(
            vcspec_version=version("vcspec"),
            target=TargetRecord(name=printable(plan.options.spec.name), version="unknown"),
            level=plan.options.level,
            late_ms=plan.options.late,
            allow_partial=plan.options.allow_partial,
        )
        self.found = Findings()  # by its search
        self._stack = ExitStack()
        self._target: Target | None = None
        self._broken = False
        self._hangs = 0

    def open(self) -> Target | None:
        """None if the target cannot be run. Raises InputError."""
        if not self._target and not self.run.error:
            spec = self.plan.options.spec
            try:
                self._target = self._stack.enter_context(open_target(spec))
            except TargetError as error:
                self.break_off(str(error))
            else:
                self._profile = profile_of(spec, self._target)
                self.run.target = TargetRecord.of(self._target.info)
                self.run.profile = self._profile.name
                self.run.late_ms = self._target.info.late or self.run.late_ms
        return self._target

    def results(self, cases: Sequence[Case], jobs: int = 1) -> Generator[CaseResult, None, None]:
        """In any order, until the target breaks down. A crash costs only its case."""
        if self._broken or not (target := self.open()):
            return

        def numbered(own: Target, index: int) -> CaseResult:
            return self._result(own, cases[index])

        with ExitStack() as stack:
            if jobs > 1:
                spread = stack.enter_context(workers(numbered, target, self.team(jobs)))
                results = spread(range(len(cases)))
            else:
                each = target.run_each(cases, partial(self._result, target))
                results = (result for _, result in stack.enter_context(closing(each)))
            try:
                for result in results:
                    self._hangs += result.died == "hang" and result.outcome != "known"
                    self._broken = result.broke_off or self._hangs >= _MOST_HANGS
                    if self._hangs >= _MOST_HANGS:
                        self.break_off(f"stopped after {_MOST_HANGS} hangs")
                    yield result
                    if self._broken:
                        return
            except TargetError as error:
                self.break_off(str(error))

    def team(self, jobs: int) -> Jobs:
        return Jobs(jobs, partial(open_target, self.plan.options.spec))

    def search(self, find: Callable[[Search], Findings], folder: Path = findings.FOLDER) -> None:
        """Through generated scenarios, past the listed defects. A finding is saved in `folder`."""
        if not (target := self.open()):
            return
        behaviours, options = self._profile.without_defects().traits, self.plan.options
        terms = Terms(behaviours, self.plan.known.defects, options.late)
        search = Search(target, terms, options.level)
        try:
            self.found = find(search)
            if self.found.finding:
                minimal = search.minimal(self.found.finding)
                findings.record(self.run, search, minimal, folder, partial(self._result, target))
        except VcspecError as error:
            self.break_off(str(error))
            if self.found.finding:
                self.run.problems.append("the search found a failure, but could not save its case")

    def search_after_cases(self, jobs: int = 1) -> None:
        """A short one, in each subject whose cases were all chosen, if none of them has failed."""
        run, target, team = self.run, self._target, self.team(jobs)
        if not target or target.info.real_time or run.broke_off or run.counts["failed"]:
            return
        subjects = chosen_whole(run, target.info, self._profile)
        in_words = {r.subject for r in run.cases if r.defect and r.defect not in TRAITS}
        for name in sorted(subjects & in_words):
            run.notes.append(f"the {name} was not searched: the model cannot play a listed defect")
        if subjects := subjects - in_words:
            steps = self.plan.options.fuzz_steps
            search = partial(fuzz, jobs=team, among=subjects, giants=bool(steps))
            self.search(partial(search, steps=steps or STEPS))

    def break_off(self, cause: str) -> None:
        """The first cause is the one to tell."""
        if not self.run.broke_off:
            self.run.error = printable(cause)

    def close(self) -> None:
        try:
            self._stack.close()
        except TargetError as error:
            self.run.error = self.run.error or printable(str(error))
        except KeyboardInterrupt:
            self.break_off("interrupted")

    def finish(self) -> Run:
        self.close()
        tested = (self._target.info, self._profile) if self._target else None
        conclude(self.run, self.plan, tested, self.found)
        return self.run

    def _result(self, target: Target, case: Case) -> CaseResult:
        plan, options = self.plan, self.plan.options
        run = partial(run_case, case, target, self._profile, options.level, options.late)
        result = _past_races(partial(run, states=options.timelines), plan.known)
        wrong = result.failure or result.telling_breach
        result.file, result.line = shown_path(case), case.lines[wrong.step if wrong else 0]
        result.replay = plan.replay(case)
        result.reason = result.reason and printable(result.reason)
        return result


def _past_races(run: Callable[[KnownFailures], CaseResult], known: KnownFailures) -> CaseResult:
    """A failure is a race's if two runs go without one before too many have met one.
    A race can also hide a listed defect, so its entry is stale only if three runs pass."""
    first, races = run(known), {race.id for race in known.races}
    for _ in range(2):
        if races and first.stale:
            first = run(known)
    met, clear = int(first.defect in races), 0
    while met and clear < 2:
        again = run(known if met < _MOST_RACES else replace(known, races=()))
        if again.outcome not in ("passed", "known"):
            return again
        met, clear = (met + 1, clear) if again.defect in races else (met, clear + 1)
    return first
