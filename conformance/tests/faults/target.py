"""A faulty implementation as a target, and the cases that catch it."""

import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from faults.fault import Fault
from faults.patching import Patch
from vcspec.base import Reply, Step
from vcspec.cases.case import Case, Scenario
from vcspec.cases.loader import builtin_cases
from vcspec.errors import Died
from vcspec.requirements import Level
from vcspec.runner.execute import run_case
from vcspec.runner.results import CaseResult
from vcspec.targets.base import Session
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES, TRAITS, Profile

SPIN_SECONDS = 3  # of CPU time in one step, so that a busy machine makes no difference


def _spins(*_: object) -> None:
    """A queue that retries at once makes the scheduler around it loop for ever."""
    raise Died("the faulty model spins", "hang", "")


class FaultyTarget(ReferenceTarget):
    """It claims to follow `specification`, and has the one fault."""

    def __init__(self, fault: Fault) -> None:
        self.specification = sound = PROFILES[fault.profile].without_defects()
        defects = {TRAITS[fault.defect]} if fault.defect else set()
        super().__init__(Profile(sound.name, sound.traits | defects))
        self.info = replace(self.info, name=fault.name)
        self._patch = Patch(fault.edits)

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        with ExitStack() as stack:
            with self._patch.applied():
                model = stack.enter_context(super().session(scenario))

            def send(step: Step) -> Reply:
                try:
                    signal.setitimer(signal.ITIMER_VIRTUAL, SPIN_SECONDS)
                    with self._patch.applied():
                        return model(step)
                except ArithmeticError as error:  # how the faults that crash do it
                    raise Died(str(error), "crash", repr(error)) from None
                finally:
                    signal.setitimer(signal.ITIMER_VIRTUAL, 0)

            signal.signal(signal.SIGVTALRM, _spins)
            yield send


def catching_case(fault: Fault) -> str | None:
    """The first case that fails on the fault, among those that would name the broken rule."""
    covering = (case for case in builtin_cases() if fault.breaks in case.covers)
    failed = _failures(fault, covering, "exact")
    return next(
        (result.id for result in failed if result.died or _names(result, fault.breaks)), None
    )


def catching_case_at_core(fault: Fault, every_case: bool = True) -> str | None:
    """The first that names its guarantee. For a fault that breaks none, the first that fails."""
    named = {fault.breaks, fault.guarantee}
    cases = sorted(builtin_cases(), key=lambda case: named.isdisjoint(case.covers))
    subject = cases[0].scenario.subject
    # The scheduler is built on the queue, so a case of any subject may show a fault.
    cases.sort(key=lambda case: case.scenario.subject != subject)
    tried = (case for case in cases if every_case or not named.isdisjoint(case.covers))
    failed = _failures(fault, tried, "core")
    return next(
        (r.id for r in failed if not fault.is_incorrect or _names(r, fault.guarantee)), None
    )


def _failures(fault: Fault, cases: Iterable[Case], level: Level) -> Iterator[CaseResult]:
    target = FaultyTarget(fault)
    results = (run_case(case, target, target.specification, level, states=False) for case in cases)
    return (result for result in results if result.outcome == "failed")


def _names(result: CaseResult, requirement: str) -> bool:
    breached = any(breach.requirement == requirement for breach in result.breaches)
    return breached or bool(result.failure and not result.died and requirement in result.covers)
