"""What happened in one scenario, and the rules that judge it.

A rule reads a history and never asks a model, so it judges the models too:

    @rule("QUEUE-DELETE", provoked_by=["delete"])
    def deleted_pods_leave(history: History) -> Iterator[Breach]:
        for moment in history:
            if moment.verb == "delete" and moment.arguments["pod"] in moment.state["active"]:
                yield Breach(moment, f"{moment.arguments['pod']} is still in activeQ")

A history keeps only what each step changed. A rule stays linear if at each moment it looks names up
in the state and loops over `moment.changed(...)`, never over a whole part.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import wraps
from operator import itemgetter
from types import ModuleType
from typing import Any, TypeVar

from vcspec_reference.clock import SECOND
from vcspec_reference.profiles import Trait

DEFAULT_LATE = SECOND
_ABSENT: Any = object()

# One value through a history: the index of each moment that changed it, and what it became.
_Versions = list[tuple[int, Any]]


def _at(versions: _Versions, index: int) -> Any:
    if versions and versions[-1][0] <= index:
        return versions[-1][1]
    found = bisect_right(versions, index, key=itemgetter(0))
    return versions[found - 1][1] if found else _ABSENT


class _Track:
    """A part of the state that holds names, through a whole history."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}
        self.versions: dict[str, _Versions] = {}
        self.sizes: _Versions = [(-1, 0)]

    def note(
        self, index: int, entries: Mapping[str, Any], among: Iterable[str] | None
    ) -> list[str]:
        """Takes in all entries, or those of the names `among`, and returns the changed names."""
        latest = self.latest
        if among is None:
            if entries == latest:
                return []
            among = [*entries, *(latest.keys() - entries.keys())]
        changed = sorted({n for n in among if entries.get(n, _ABSENT) != latest.get(n, _ABSENT)})
        for name in changed:
            self.versions.setdefault(name, []).append((index, entries.get(name, _ABSENT)))
            if name in entries:
                latest[name] = entries[name]
            else:
                del latest[name]
        if changed:
            self.sizes.append((index, len(latest)))
        return changed


class Part(Mapping[str, Any]):
    """A part of the state at one moment. A list of names is a map to how often it has each.

    `in`, `get` and `len` are cheap. A loop costs as much as all the names that it ever held.
    """

    def __init__(self, track: _Track, index: int) -> None:
        self._track = track
        self._index = index

    def get(self, name: str, default: Any = None) -> Any:
        value = _at(self._track.versions.get(name, []), self._index)
        return default if value is _ABSENT else value

    def __contains__(self, name: Any) -> bool:
        return self.get(name, _ABSENT) is not _ABSENT

    def __getitem__(self, name: str) -> Any:
        if (value := self.get(name, _ABSENT)) is _ABSENT:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(filter(self.__contains__, self._track.versions)) if self else ())

    def __len__(self) -> int:
        return int(_at(self._track.sizes, self._index))


class State(Mapping[str, Any]):
    """What a target showed at one moment: a `Part` for each list or map, and numbers as they are.

    A part that the target does not offer is missing.
    """

    def __init__(self, parts: Mapping[str, _Track | _Versions], index: int) -> None:
        self._parts = parts
        self._index = index

    def __getitem__(self, part: str) -> Any:
        kept = self._parts[part]
        return Part(kept, self._index) if isinstance(kept, _Track) else _at(kept, self._index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


@dataclass(frozen=True, slots=True)
class Moment:
    """A step that was taken. An `expect` is none, since it changes nothing."""

    index: int
    verb: str
    arguments: Mapping[str, Any]  # as a driver gets them: every one, and times in milliseconds
    result: Mapping[str, Any]  # empty for a verb that has none
    time: int  # after the step, in milliseconds since the whole second in which it all began
    before: State
    state: State
    closing: bool  # it is one of the steps that are added to judge "in the end"
    _changed: Mapping[str, Sequence[str]]

    def changed(self, *parts: str) -> list[str]:
        """The names that this step added to any of these parts, took from it or changed in it."""
        names = [name for part in parts if part in self._changed for name in self._changed[part]]
        return list(dict.fromkeys(names)) if len(names) > 1 else names


@dataclass
class History:
    """A sequence of moments. Each stays valid, so a rule may keep one and look at it later."""

    given: Mapping[str, Any]  # every key of a case's `given`, as a driver gets it
    traits: frozenset[Trait] = frozenset()  # the behaviours of the profile, and never a defect
    offers: frozenset[str] = frozenset()  # the target's, for this subject
    late: int = DEFAULT_LATE  # how many milliseconds after it is due a thing may happen
    closed: bool = False  # all closing steps were taken, so what is owed "in the end" is due
    _moments: list[Moment] = field(default_factory=list)
    _parts: dict[str, _Track | _Versions] = field(default_factory=dict)
    _readings: dict[object, tuple[int, Any]] = field(default_factory=dict)
    _whole: Mapping[str, Any] = field(default_factory=dict)  # the latest state, if it was whole

    def __iter__(self) -> Iterator[Moment]:
        return iter(self._moments)

    def __len__(self) -> int:
        return len(self._moments)

    def __getitem__(self, index: int) -> Moment:
        return self._moments[index]

    @property
    def time(self) -> int:
        return self._moments[-1].time if self._moments else int(self.given.get("start", 0))

    @property
    def state(self) -> State:
        """The latest."""
        return self._moments[-1].state if self._moments else State(self._parts, -1)

    def begin(self, state: Mapping[str, Any]) -> None:
        """Takes in the state before the first step."""
        self._note(-1, state, None)

    def record(
        self,
        verb: str,
        arguments: Mapping[str, Any],
        state: Mapping[str, Any],
        result: Mapping[str, Any] | None = None,
        *,
        closing: bool = False,
        among: Sequence[str] | None = None,
    ) -> None:
        """Adds a step. With `among`, the state tells of those names alone, and no other changed."""
        index, before = len(self._moments), self.state
        time = self.time + (arguments["by"] if verb == "advance" else 0)
        changed, after = self._note(index, state, among), State(self._parts, index)
        self._moments.append(
            Moment(index, verb, arguments, result or {}, time, before, after, closing, changed)
        )

    def _note(
        self, index: int, state: Mapping[str, Any], among: Sequence[str] | None
    ) -> dict[str, list[str]]:
        changed, whole = {}, self._whole
        self._whole = dict(state) if among is None else {}
        for part, value in state.items():
            if among is None and value == whole.get(part, _ABSENT):
                continue
            if part not in self._parts:
                self._parts[part] = _Track() if isinstance(value, list | dict) else []
            kept = self._parts[part]
            if not isinstance(kept, _Track):
                if _at(kept, index) != value:
                    kept.append((index, value))
            elif names := kept.note(index, _entries(value), among):
                changed[part] = names
        return changed


def _entries(part: list[str] | dict[str, Any]) -> dict[str, Any]:
    if isinstance(part, dict):
        return part
    once = dict.fromkeys(part, 1)
    return once if len(once) == len(part) else dict(Counter(part))


Reading = TypeVar("Reading")


def shared(read: Callable[[History], Reading]) -> Callable[[History], Reading]:
    """For what several rules read from a history: it is worked out once for each length of it."""

    @wraps(read)
    def reading(history: History) -> Reading:
        kept: tuple[int, Reading] | None = history._readings.get(read)
        if kept is None or kept[0] != len(history):
            kept = history._readings[read] = len(history), read(history)
        return kept[1]

    return reading


@dataclass(frozen=True)
class Breach:
    moment: Moment  # the first at which the history can be seen to break the rule
    why: str  # names the object and the facts, as in "web was deleted 100 ms before its deadline"


Check = Callable[[History], Iterable[Breach]]


@dataclass(frozen=True)
class Rule:
    requirement: str
    check: Check
    needs: frozenset[str]
    provoked_by: frozenset[str]

    def __call__(self, history: History) -> Breach | None:
        """The first breach, if the target shows enough to tell."""
        return next(iter(self.check(history)), None) if self.needs <= history.offers else None


def rule(
    requirement: str, needs: Iterable[str] = (), provoked_by: Iterable[str] = ()
) -> Callable[[Check], Rule]:
    """Declares a rule of a core requirement: a function that yields breaches, the earliest first.

    Without the offers that it `needs`, such as one for a part of the state, it is not checked.
    Without those that it is `provoked_by`, such as a verb, it is checked but cannot fail in every
    way. Either lack leaves the requirement untested, and the target partial.
    """
    return lambda check: Rule(requirement, check, frozenset(needs), frozenset(provoked_by))


def rules_in(*modules: ModuleType) -> list[Rule]:
    return [found for m in modules for found in vars(m).values() if isinstance(found, Rule)]
