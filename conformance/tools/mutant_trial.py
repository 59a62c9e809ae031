"""Puts the cases to one mutant, in a forked process."""

import importlib
import os
import resource
import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_loader
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from mutant_source import MODELS, Mutant

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.errors import InputError
from vcspec.runner.execute import why_not_applicable
from vcspec.runner.known import load_known_failures, shipped_list
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES, Profile

CPU_SECONDS = 2  # for one case, of which the slowest takes a small fraction
MEMORY = 2 * 2**30


class Fate(IntEnum):
    SURVIVED = 0
    FAILED = 1  # an expectation was not met
    CRASHED = 2
    HUNG = 3


@dataclass(frozen=True)
class Trial:
    """One case on one version of the model, and how it must end."""

    case: Case
    profile: Profile
    known_to_fail: bool = False
    known_step: int | None = None

    def ends_as_it_must(self) -> bool:
        scenario = self.case.scenario
        # Looked up now, since a mutant's process has imported it afresh.
        build = importlib.import_module("vcspec.targets.reference").Model
        model = build(scenario.subject, scenario.given, self.profile.traits)
        for step, number in zip(scenario.steps, self.case.numbers, strict=True):
            if any(step.mismatches(model(step))):
                return self.known_to_fail and self.known_step in (None, number)
        return not self.known_to_fail


def _trials() -> Iterator[Trial]:
    for real in PROFILES.values():
        listed = shipped_list(real.name)
        known = load_known_failures(listed) if listed else {}
        offered = ReferenceTarget(real).info
        for case in builtin_cases():
            if not why_not_applicable(case, offered, real):
                yield Trial(case, real.without_defects())
                entry = known.get(case.id)
                yield Trial(case, real, entry is not None, entry.step if entry else None)


class Court:
    """Knows which lines each trial runs, so that a mutant meets only those that can reach it."""

    def __init__(self) -> None:
        first: list[tuple[Trial, frozenset[tuple[str, int]]]] = []
        repeats: list[tuple[Trial, frozenset[tuple[str, int]]]] = []
        seen = set()
        for trial in _trials():
            lines = _lines_run(trial)
            (repeats if (trial.case.id, lines) in seen else first).append((trial, lines))
            seen.add((trial.case.id, lines))
        self.trials = sorted(first, key=lambda pair: len(pair[0].case.numbers)) + repeats

    def judge(self, mutant: Mutant) -> Fate:
        # A constant is on no line that a trial runs, so it meets every trial that enters its file.
        whole_file = range(mutant.source.count("\n") + 1)
        reaching = self._reaching(mutant.path, mutant.lines) or self._reaching(
            mutant.path, whole_file
        )
        if child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            return Fate.HUNG if status == -signal.SIGPROF else Fate(status)
        fate = Fate.CRASHED
        try:
            fate = _run(mutant, reaching)
        finally:
            os._exit(fate)

    def _reaching(self, path: Path, numbers: Iterable[int]) -> list[Trial]:
        changed = {(str(path), number) for number in numbers}
        return [trial for trial, lines in self.trials if not changed.isdisjoint(lines)]


def _lines_run(trial: Trial) -> frozenset[tuple[str, int]]:
    lines: set[tuple[str, int]] = set()
    folder = str(MODELS)

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.startswith(folder) else None)
    try:
        sound = trial.ends_as_it_must()
    finally:
        sys.settrace(None)
    if not sound:
        raise InputError(f"{trial.case.id} ends wrongly with no mutant, on {trial.profile.name}")
    return frozenset(lines)


def _run(mutant: Mutant, trials: Sequence[Trial]) -> Fate:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    sys.meta_path.insert(0, _MutantLoader(mutant))
    for name in list(sys.modules):
        # The traits must stay the objects that the loaded cases refer to.
        if name.startswith(("vcspec_reference", "vcspec.targets.")) and "profiles" not in name:
            del sys.modules[name]
    for trial in trials:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        if not trial.ends_as_it_must():
            return Fate.FAILED
    return Fate.SURVIVED


class _MutantLoader(SourceFileLoader):
    def __init__(self, mutant: Mutant) -> None:
        super().__init__(f"{MODELS.name}.{mutant.path.stem}", str(mutant.path))
        self._source = mutant.source

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        return spec_from_loader(name, self) if name == self.name else None

    def get_code(self, fullname: str) -> CodeType:
        return compile(self._source, self.path, "exec")
