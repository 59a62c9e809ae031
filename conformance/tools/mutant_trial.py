"""Puts the cases to one mutant, in a forked process."""

import importlib
import os
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from importlib.machinery import SourceFileLoader
from types import FrameType, ModuleType
from typing import Any
from unittest import mock

from mutant_source import MODELS, Mutant
from pydantic import BaseModel

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.engine.play import play
from vcspec.errors import InputError
from vcspec.runner.applicability import why_not_applicable
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.defects.defect import compose
from vcspec_reference.profiles import PROFILES, Profile

CPU_SECONDS = 2  # for one case, of which the slowest takes a small fraction
FOLDER = str(MODELS)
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
        # Looked up now, since a mutant's process has imported it afresh.
        build = importlib.import_module(ReferenceTarget.__module__).ReferenceTarget
        afresh = importlib.import_module(play.__module__).play
        seen = afresh(_target(build, self.profile), self.case.scenario)
        answered = enumerate(zip(seen.steps, seen.replies, strict=False))
        wrong = (index for index, (step, reply) in answered if any(step.mismatches(reply)))
        first = next(wrong, len(seen.replies) if seen.death else None)
        if first is None:
            return not self.known_to_fail
        return self.known_to_fail and self.known_step in (None, self.case.numbers[first])


@cache
def _target(build: type[ReferenceTarget], profile: Profile) -> ReferenceTarget:
    return build(profile)


def _trials() -> Iterator[Trial]:
    for real in PROFILES.values():
        listed = shipped_list(real.name)
        known = KnownFailures.read(listed).entries if listed else {}
        offered = ReferenceTarget(real).info
        for case in builtin_cases():
            if not why_not_applicable(case, offered, real):
                yield Trial(case, real.without_defects())
                entry = known.get(case.id)
                yield Trial(case, real, entry is not None, entry.step if entry else None)


class Judge:
    """Knows which lines each trial runs, so that a mutant meets only those that can reach it."""

    def __init__(self) -> None:
        repeats: Counter[object] = Counter()
        ranked = []
        for trial in _trials():
            lines = _lines_run(trial)
            repeats[trial.case.id, lines] += 1
            ranked.append(((repeats[trial.case.id, lines], len(trial.case.numbers)), trial, lines))
        self._trials = sorted(ranked, key=lambda row: row[0])  # the likeliest quick kills first

    def fate(self, mutant: Mutant) -> Fate:
        # A constant is on no line that a trial runs, so it meets every trial that enters its file.
        for numbers in (mutant.lines, range(mutant.source.count("\n") + 1)):
            changed = {(str(mutant.path), number) for number in numbers}
            if reaching := [trial for _, trial, lines in self._trials if changed & lines]:
                break
        if child := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            return Fate.HUNG if status == -signal.SIGPROF else Fate(status)
        fate = Fate.CRASHED
        try:
            fate = _run(mutant, reaching)
        finally:
            os._exit(fate)


def _lines_run(trial: Trial) -> frozenset[tuple[str, int]]:
    lines: set[tuple[str, int]] = set()

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        lines.add((frame.f_code.co_filename, frame.f_lineno))
        return on_line

    compose.cache_clear()  # or only the first trial would seem to reach it
    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.startswith(FOLDER) else None)
    try:
        sound = trial.ends_as_it_must()
    finally:
        sys.settrace(None)
    if not sound:
        raise InputError(f"{trial.case.id} ends wrongly with no mutant, on {trial.profile.name}")
    return frozenset(lines)


def _run(mutant: Mutant, trials: Sequence[Trial]) -> Fate:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    load, path = SourceFileLoader.get_code, str(mutant.path)
    code = compile(mutant.source, path, "exec")
    mock.patch.object(
        SourceFileLoader, "get_code", lambda me, name: code if me.path == path else load(me, name)
    ).start()
    for name, module in list(sys.modules.items()):
        if name.startswith("vcspec") and not _underlies_cases(module):
            del sys.modules[name]
    for trial in trials:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        if not trial.ends_as_it_must():
            return Fate.FAILED
    return Fate.SURVIVED


def _underlies_cases(module: ModuleType) -> bool:
    """Traits and steps must stay the objects and classes that the loaded cases are made of."""
    own = [c for c in vars(module).values() if getattr(c, "__module__", None) == module.__name__]
    kept = any(isinstance(c, type) and issubclass(c, BaseModel | Profile) for c in own)
    return kept and not hasattr(module, "__path__")
