"""What happened in one scenario, as rules read it.

A history keeps only what each step changed. A rule stays linear if at each moment it looks names
up in the state and loops over `moment.changed(...)`, never over a whole part.
"""

import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from vcspec_reference.clock import SECOND
from vcspec_reference.profiles import Trait
from vcspec_reference.rules.history_states import Snapshot, State

DEFAULT_LATE = SECOND
Reading = TypeVar("Reading")


@dataclass(slots=True)
class Moment:
    """A step that was taken. An `expect` is none, since it changes nothing."""

    index: int
    step: int  # the index of the scenario's step that it is put down to
    verb: str
    arguments: Mapping[str, Any]  # as a driver gets them: every one, and times in milliseconds
    result: Mapping[str, Any]  # empty for a verb that has none
    began: int  # the time before the step
    time: int  # after the step, in milliseconds since the whole second in which it all began
    before: State
    state: State

    def changed(self, *parts: str) -> list[str]:
        """The names that this step added to any of these parts, took from it or changed in it."""
        names: list[str] = []
        for part in parts:
            names += self.state.changed(part)
        return list(dict.fromkeys(names)) if len(names) > 1 else names


@dataclass(eq=False)
class History(list[Moment]):
    """Only `record` adds to it. Each moment stays valid, so a rule may keep one for later."""

    given: Mapping[str, Any]  # every key of a case's `given`, as a driver gets it
    traits: frozenset[Trait] = frozenset()  # the behaviours of the profile, and never a defect
    offers: frozenset[str] = frozenset()  # the target's, for this subject
    late: int = DEFAULT_LATE  # how many milliseconds after it is due a thing may happen
    closed: bool = False  # all closing steps were taken, so what is owed "in the end" is due
    lags: bool = False  # it was taken in real time, so a state may be older than its step
    timely: bool = True  # nothing of ours held the target up, so rules may blame it for a delay
    _readings: dict[object, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.time: int = self.given.get("start", 0)  # this and the state are the latest
        self._snapshot = Snapshot()
        self.state = State(self._snapshot, self._snapshot)

    def record(
        self,
        verb: str,
        arguments: Mapping[str, Any],
        state: Mapping[str, Any],
        result: Mapping[str, Any] | None = None,
        step: int = 0,
    ) -> None:
        """Adds a step. Its state is a snapshot, or else plain and whole."""
        before, began, result = self.state, self.time, result or {}
        self.show(state)
        self.time += arguments["by"] if verb == "advance" else 0
        self.append(
            Moment(len(self), step, verb, arguments, result, began, self.time, before, self.state)
        )

    def show(self, state: Mapping[str, Any]) -> None:
        """Takes in a state by itself, as is the one before the first step."""
        before, self._snapshot = self._snapshot, self._snapshot.then(state)
        self.state = State(self._snapshot, before)

    def read(self, kind: Callable[["History"], Reading]) -> Reading:
        """Its one reader of this kind, which has taken in each moment once."""
        if kind not in self._readings:  # with no circle, a history is freed as soon as it is done
            self._readings[kind] = kind(weakref.proxy(self))
        return cast(Reading, self._readings[kind].catch_up())
