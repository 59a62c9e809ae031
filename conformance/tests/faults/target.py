"""A faulty implementation as a target, and the cases that catch it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from faults.fault import Fault
from faults.patching import Patch
from vcspec.cases.case import Scenario
from vcspec.cases.loader import builtin_cases
from vcspec.runner.execute import run_case
from vcspec.targets.base import Session
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES, TRAITS, Profile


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
            yield self._patch.applied()(model)  # as a decorator: in force for each step alone


def catching_case(fault: Fault) -> str | None:
    """The first case that fails on the fault, among those that would name the broken rule."""
    target = FaultyTarget(fault)
    covering = (case for case in builtin_cases() if fault.breaks in case.covers)
    results = (run_case(case, target, target.specification) for case in covering)
    return next((result.id for result in results if result.outcome == "failed"), None)
