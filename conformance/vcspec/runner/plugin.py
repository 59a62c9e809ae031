"""The pytest plugin that makes each case a test item. It also runs in each xdist worker."""

import pickle
import shlex
import signal
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import pytest

from vcspec.cases.case import Case
from vcspec.errors import VcspecError
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailure, judge
from vcspec.runner.results import CaseResult
from vcspec.targets.base import Target, TargetSpec
from vcspec.targets.registry import open_target, profile_of

PLAN_FILE = "_"  # -k also matches the names of an item's parents, so this one says nothing
RESULT = "vcspec-result"
_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]


@dataclass(frozen=True)
class Plan:
    cases: list[Case]
    spec: TargetSpec
    known: Mapping[str, KnownFailure]
    replay_options: list[str]
    timelines: bool


class Executor:
    """Hands each item its result, from a target that may work ahead of pytest."""

    def __init__(self, plan: Plan, target: Target) -> None:
        self.plan = plan
        self._target = target
        self._profile = profile_of(plan.spec, target)
        self._ahead: Iterator[tuple[Case, CaseResult]] = iter(())
        self._finished: dict[str, CaseResult] = {}

    def schedule(self, cases: list[Case]) -> None:
        self._ahead = self._target.run_each(cases, self._run)

    def result(self, case: Case) -> CaseResult:
        for done, result in () if case.id in self._finished else self._ahead:
            self._finished[done.id] = result
            if done is case:
                break
        return self._finished.pop(case.id, None) or self._run(case)

    def unclaimed(self) -> list[CaseResult]:
        """Results that came in ahead of the item at which the run was cut short."""
        getattr(self._ahead, "close", lambda: None)()
        return list(self._finished.values())

    def _run(self, case: Case) -> CaseResult:
        result = run_case(case, self._target, self._profile)
        judge(result, self.plan.known)
        result.replay = shlex.join(["vcspec", "run", case.selector, *self.plan.replay_options])
        if not self.plan.timelines:
            result.timeline = []
        return result


EXECUTOR = pytest.StashKey[Executor]()


def pytest_sessionstart(session: pytest.Session) -> None:
    """An xdist worker opens a target of its own."""
    config = session.config
    if hasattr(config, "workerinput"):
        for number in _STOP_SIGNALS:
            signal.signal(number, _interrupt_once)
        plan: Plan = pickle.loads((config.rootpath / PLAN_FILE).read_bytes())
        stack = ExitStack()
        config.add_cleanup(stack.close)
        try:
            config.stash[EXECUTOR] = Executor(plan, stack.enter_context(open_target(plan.spec)))
        except VcspecError as error:
            pytest.exit(str(error))


def _interrupt_once(*_: object) -> NoReturn:
    """A worker may hear from both terminal and controller, and must still end its driver."""
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return PlanFile.from_parent(parent, path=file_path) if file_path.name == PLAN_FILE else None


class PlanFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        for case in self.config.stash[EXECUTOR].plan.cases:
            item = CaseItem.from_parent(self, name=case.id)
            item.case = case
            item.extra_keyword_matches.update(case.covers)
            yield item


class CaseItem(pytest.Item):
    case: Case

    def runtest(self) -> None:
        result = self.config.stash[EXECUTOR].result(self.case)
        self.user_properties.append((RESULT, result.model_dump_json()))
        if result.outcome == "error":
            # With --maxfail=1: a broken target would only cost a time-out for every other case.
            pytest.fail(result.reason or "", pytrace=False)
