"""How a history keeps what a target showed: whole, or only what each step changed."""

from abc import abstractmethod
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any, Self

_ABSENT: Any = object()
_NAMED = (list, dict)  # the types of the parts that hold names

Shown = Mapping[str, Any]
# One value through a history: the index of each moment that changed it, and what it became.
_Versions = list[tuple[int, Any]]


class State(Mapping[str, Any]):
    """What a target showed at one moment. A part that the target does not offer is missing.

    Numbers are as they came. Every other part is a map in the order of its names, and a list is a
    map to how often it has each.
    """

    @abstractmethod
    def then(self, shown: Shown, among: Sequence[str] | None) -> Self:
        """The next. With `among`, it tells of those names alone, and no other changed."""

    @abstractmethod
    def changed(self, part: str) -> Sequence[str]:
        """In order, the names in which a part differs from the state before."""


class WholeState(State):
    """For a short history. It costs nothing until a rule reads it."""

    def __init__(self, shown: Shown, before: Shown) -> None:
        self._shown, self._before = shown, before
        self._read: dict[str, Any] = {}

    def then(self, shown: Shown, among: Sequence[str] | None) -> Self:
        assert among is None, "only a brief history takes brief states"
        return type(self)(shown, self._shown)

    def changed(self, part: str) -> Sequence[str]:
        old, new = self._before.get(part), self._shown.get(part)
        if old == new or not isinstance(new, _NAMED):
            return ()
        old, new = _entries(old or {}), _entries(new)
        return _differing(old, new, old.keys() | new.keys())

    def __getitem__(self, part: str) -> Any:
        if not isinstance(value := self._shown[part], _NAMED):
            return value
        if part not in self._read:
            self._read[part] = dict(sorted(_entries(value).items())) if value else {}
        return self._read[part]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shown)

    def __len__(self) -> int:
        return len(self._shown)


class TrackedState(State):
    """For a long history, whose whole states would take the square of its length."""

    def __init__(self, parts: dict[str, "_Track | _Versions"], index: int) -> None:
        self._parts = parts
        self._index = index
        self._changed: dict[str, list[str]] = {}

    def then(self, shown: Shown, among: Sequence[str] | None) -> Self:
        state = type(self)(self._parts, index := self._index + 1)
        for part, value in shown.items():
            if part not in self._parts:
                self._parts[part] = _Track() if isinstance(value, _NAMED) else []
            kept = self._parts[part]
            if not isinstance(kept, _Track):
                if _at(kept, index) != value:
                    kept.append((index, value))
            elif names := kept.note(index, _entries(value), among):
                state._changed[part] = names
        return state

    def changed(self, part: str) -> Sequence[str]:
        return self._changed.get(part, ())

    def __getitem__(self, part: str) -> Any:
        kept = self._parts[part]
        return _Part(kept, self._index) if isinstance(kept, _Track) else _at(kept, self._index)

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


class _Track:
    """A part of the state that holds names, through a whole history."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}
        self.versions: dict[str, _Versions] = {}
        self.sizes: _Versions = [(-1, 0)]

    def note(self, index: int, entries: Shown, among: Iterable[str] | None) -> list[str]:
        """Takes in all entries, or those of the names `among`, and returns the changed names."""
        latest = self.latest
        if among is None and entries == latest:
            return []
        names = entries.keys() | latest.keys() if among is None else set(among)
        changed = _differing(latest, entries, names)
        for name in changed:
            self.versions.setdefault(name, []).append((index, entries.get(name, _ABSENT)))
            if name in entries:
                latest[name] = entries[name]
            else:
                del latest[name]
        if changed:
            self.sizes.append((index, len(latest)))
        return changed


class _Part(Mapping[str, Any]):
    """`in`, `get` and `len` are cheap. A loop costs as much as all the names that it ever held."""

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


def _at(versions: _Versions, index: int) -> Any:
    if versions and versions[-1][0] <= index:
        return versions[-1][1]
    found = bisect_right(versions, index, key=itemgetter(0))
    return versions[found - 1][1] if found else _ABSENT


def _entries(part: list[str] | dict[str, Any]) -> dict[str, Any]:
    if isinstance(part, dict):
        return part
    once = dict.fromkeys(part, 1)
    return once if len(once) == len(part) else dict(Counter(part))


def _differing(old: Shown, new: Shown, names: set[str]) -> list[str]:
    return sorted([name for name in names if old.get(name, _ABSENT) != new.get(name, _ABSENT)])
