"""A user's own Python queue or collector as a target, under freezegun."""

import importlib
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any, NoReturn
from unittest import mock

import freezegun.config
from freezegun import freeze_time

from vcspec.cases.case import Scenario
from vcspec.cases.needs import MODEL_ONLY
from vcspec.cases.state import Reply
from vcspec.cases.values import Subject
from vcspec.cases.verbs import Step
from vcspec.errors import InputError, TargetError
from vcspec.targets.base import Session, Target, TargetInfo
from vcspec.targets.collector_rig import CollectorRig
from vcspec.targets.queue_rig import QueueRig
from vcspec.targets.reference import offers_of
from vcspec.targets.rig import EPOCH, perform
from vcspec_reference import WallClock
from vcspec_reference.profiles import Profile

_REQUIRED: dict[Subject, tuple[str, ...]] = {
    "queue": ("add", "pop", "places", "tick", "next_tick"),
    "collector": ("job_changed", "tick", "next_tick"),
}
# A queue offers each of these only if it has the method.
_QUEUE_METHODS = {
    **{verb: verb for verb in ("update", "delete", "activate", "fail", "done", "event", "close")},
    **{verb: verb for verb in ("assigned_pod", "patch_status", "gauges")},
    "pod-details": "get",
}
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
        subject: Subject = "collector" if hasattr(self._class, "job_changed") else "queue"
        if missing := [name for name in _REQUIRED[subject] if not hasattr(self._class, name)]:
            raise InputError(f"python:{location}: as a {subject} it lacks {', '.join(missing)}")
        lacking = {
            offer for offer, name in _QUEUE_METHODS.items() if not hasattr(self._class, name)
        }
        lacking |= {"run_job", *MODEL_ONLY, *getattr(self._class, "unsupported", ())}
        self.info = TargetInfo(
            name=f"python:{location}",
            version=str(getattr(self._class, "version", "unversioned")),
            offers={subject: offers_of(profile, subject) - lacking},
            profile=profile.name,
        )

    @contextmanager
    def session(self, scenario: Scenario) -> Iterator[Session]:
        start = datetime.fromtimestamp(0, UTC) + timedelta(
            milliseconds=EPOCH + scenario.given.start
        )
        rig_class = QueueRig if scenario.subject == "queue" else CollectorRig
        with (
            mock.patch.object(freezegun.config.settings, "default_ignore_list", _UNFROZEN),
            freeze_time(start) as frozen,
        ):

            def pass_time(milliseconds: int) -> None:
                frozen.tick(timedelta(milliseconds=milliseconds))

            def send(step: Step) -> Reply:
                with self._guarded(step.verb):
                    return perform(rig, pass_time, step)

            with self._guarded("its constructor"):
                rig = rig_class(self._class, scenario.given, WallClock(), self._traits)
            yield send

    @contextmanager
    def _guarded(self, doing: str) -> Iterator[None]:
        try:
            with _time_limit(self._timeout):
                yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise TargetError(f"python:{self._location}, in {doing}: {_describe(error)}") from None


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


def _load(location: str, timeout: float) -> Callable[[Any], Any]:
    module_name, _, name = location.partition(":")
    if not module_name or not name:
        raise InputError(f"python:{location}: write python:MODULE:NAME")
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        with _time_limit(timeout):
            found: Callable[[Any], Any] = getattr(importlib.import_module(module_name), name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise TargetError(f"python:{location} cannot be loaded: {_describe(error)}") from None
    return found
