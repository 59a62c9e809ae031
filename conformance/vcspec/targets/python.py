"""A user's own Python queue or collector as a target, under freezegun."""

import importlib
import os
import signal
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, NoReturn
from unittest import mock

import freezegun.config
from freezegun import freeze_time

from vcspec.base import EPOCH, Reply, Setup, Step
from vcspec.cases.case import Scenario
from vcspec.errors import Died, How, InputError, TargetError
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Session, Target, TargetInfo
from vcspec.targets.protocol import Folding, check_spelling
from vcspec_reference.profiles import Profile

_CONSTRUCTOR = "its constructor"

# The modules that keep the real time, by prefix. freezegun's own list has "queue" and "gi", which
# would also exempt a user's queue_impl.py or gizmo.py.
_UNFROZEN = ["threading", "multiprocessing", "_pytest.terminal.", "_pytest.runner."]
_UNFROZEN += ["kubernetes."]  # it loads its models when freezegun looks at it, and then crashes


class _TimeIsUp(BaseException):
    """Not an Exception, which a retry loop in the code under test would swallow."""


class PythonTarget(Target):
    def __init__(self, location: str, profile: Profile, timeout: float) -> None:
        self._location = location
        self._traits = profile.traits
        self._timeout = timeout
        self._class = _load(location, timeout)
        subjects = [subject for subject in SUBJECTS.values() if subject.adapter.methods]
        meant = [s for s in subjects if hasattr(self._class, s.adapter.methods[0])]
        subject = meant[-1] if meant else subjects[0]
        if missing := ", ".join(m for m in subject.adapter.methods if not hasattr(self._class, m)):
            raise InputError(f"python:{location}: as a {subject.name} it lacks {missing}")
        optional = subject.adapter.optional_methods
        lacking = {offer for offer, name in optional.items() if not hasattr(self._class, name)}
        lacking.update(subject.model_only, subject.cluster_only, subject.driver_only)
        lacking.update(self._unsupported(subject.name))
        self.info = TargetInfo(
            name=f"python:{location}",
            version=str(getattr(self._class, "version", "unversioned")),
            offers={subject.name: subject.offers_with(profile.traits) - lacking},
            profile=profile.name,
            is_class=True,
        )

    def _unsupported(self, subject: str) -> Collection[str]:
        names = getattr(self._class, "unsupported", ())
        try:
            listed = isinstance(names, Collection) and not isinstance(names, str)
            if not listed or not all(isinstance(name, str) for name in names):
                raise ValueError('should be a list of offers, as in ["long-waits"]')
            check_spelling(subject, names)
        except ValueError as error:
            raise InputError(f"python:{self._location}: unsupported: {error}") from None
        return names

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        start = datetime.fromtimestamp((EPOCH + scenario.given.start) / 1000, UTC)
        fold = Folding(scenario.subject, self.info.offers[scenario.subject])
        with (
            mock.patch.object(freezegun.config.settings, "default_ignore_list", _UNFROZEN),
            freeze_time(start) as frozen,
        ):

            def tick(milliseconds: int) -> None:
                frozen.tick(timedelta(milliseconds=milliseconds))

            def send(step: Step) -> Reply:
                with self._guarded(step.verb):
                    return fold(adapter.perform(step))

            setup = Setup(scenario.given, self._traits, self._class, on_wait=tick)
            with self._guarded(_CONSTRUCTOR):
                adapter = SUBJECTS[scenario.subject].adapter(setup)
            yield send

    @contextmanager
    def _guarded(self, doing: str) -> Iterator[None]:
        try:
            with _time_limit(self._timeout):
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            message = f"python:{self._location}, in {doing}: {_describe(error)}"
            if doing == _CONSTRUCTOR:  # every other case would end in the same way
                raise TargetError(message) from None
            how: How = "hang" if isinstance(error, _TimeIsUp) else "crash"
            raise Died(message, how, message) from None


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> NoReturn:
        raise _TimeIsUp(f"no answer within {seconds:g} s")

    try:
        previous = signal.signal(signal.SIGALRM, expire)
    except (AttributeError, ValueError):  # Windows, or not the main thread
        yield
        return
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def _describe(error: BaseException) -> str:
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename != __file__]
    place = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    kind = "" if isinstance(error, _TimeIsUp) else f"{type(error).__name__}: "
    return f"{kind}{error}{place}"


@contextmanager
def _current_folder_first() -> Iterator[None]:
    """Afterwards it comes last, so that a queue.py there hides nothing from vcspec or pytest."""
    folder = os.getcwd()
    sys.path.insert(0, folder)
    try:
        yield
    finally:
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)


def _load(location: str, timeout: float) -> Callable[[Any], Any]:
    module_name, _, name = location.partition(":")
    if not module_name or not name:
        raise InputError(f"python:{location}: write python:MODULE:NAME")
    if (package := module_name.partition(".")[0]) in sys.stdlib_module_names:
        raise InputError(f"python:{location}: Python has its own module '{package}'; rename yours")
    try:
        with _current_folder_first(), _time_limit(timeout):
            found: Callable[[Any], Any] = getattr(importlib.import_module(module_name), name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise TargetError(f"python:{location} cannot be loaded: {_describe(error)}") from None
    return found
