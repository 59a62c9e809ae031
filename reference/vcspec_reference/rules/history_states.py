"""The states of one scenario. Each is whole and stays valid, but costs only what its step changed.

A state has parts: numbers, lists of names, and maps. A part that a step left alone is shared with
the state before. One that changed is an earlier copy, and the changes since.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

_ABSENT = ...  # no JSON value is this, and unlike an `object()` it is still itself when unpickled
# A part is copied once one in this many of its entries has changed. So a change pays for this many
# entries, and a small part is always a plain copy.
_ENTRIES_PER_CHANGE = 16

Entries = dict[str, Any]  # by name; a list is a map to how often it has each name


class Snapshot(Mapping[str, Any]):
    """All that a target showed after a step. Its parts are plain, sorted, and not to be changed."""

    __slots__ = ("parts",)

    def __init__(self, parts: dict[str, Any] | None = None) -> None:
        self.parts = parts or {}

    def then(
        self,
        shown: Mapping[str, Any],
        among: Collection[str] | None = None,
        whole: Container[str] = (),
    ) -> "Snapshot":
        """The next. With `among`, all parts but the `whole` ones tell of those names alone."""
        if isinstance(shown, Snapshot):
            return shown
        parts, earlier = dict(shown), self.parts
        for part, value in shown.items():
            if isinstance(value, (list, dict)):
                old = earlier.get(part)
                if type(old) is not _Part:
                    old = _EMPTY[isinstance(value, list)]
                parts[part] = old.then(value, None if part in whole else among)
        return Snapshot(parts)

    def __getitem__(self, part: str) -> Any:
        value = self.parts[part]
        return value.plain() if type(value) is _Part else value

    def __contains__(self, part: object) -> bool:
        return part in self.parts

    def __iter__(self) -> Iterator[str]:
        return iter(self.parts)

    def __len__(self) -> int:
        return len(self.parts)

    def __eq__(self, other: object) -> bool:
        return self.parts == other.parts if type(other) is Snapshot else dict(self) == other

    def __repr__(self) -> str:
        return repr(dict(self))


class State(Mapping[str, Any]):
    """A snapshot as rules read it. A part that the target does not offer is missing.

    Numbers are as they came. Every other part is a map in the order of its names, and a list is a
    map to how often it has each. `in`, `get` and `len` are cheap, however large the part is.
    """

    __slots__ = ("_before", "_parts")

    def __init__(self, snapshot: Snapshot, before: Snapshot) -> None:
        self._parts, self._before = snapshot.parts, before.parts

    def changed(self, part: str) -> Sequence[str]:
        """In order, the names in which a part differs from the state before."""
        old, new = self._before.get(part), self._parts.get(part)
        if old is new or type(new) is not _Part:
            return ()
        return new.changed_since(old if type(old) is _Part else _EMPTY[False])

    def __getitem__(self, part: str) -> Any:
        value = self._parts[part]
        return value.copy.entries if type(value) is _Part and not value.age else value

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


class _Copy:
    """A part as it once was, and its changes since. Their age is the count of changes by then."""

    __slots__ = ("age", "entries", "is_list", "shown", "shown_age", "versions")

    def __init__(self, entries: Entries, is_list: bool) -> None:
        self.entries, self.is_list = entries, is_list
        self.versions: dict[str, list[tuple[int, Any]]] = {}  # by name: an age, and the new value
        self.age = 0
        self.shown: Any = None  # only the plain form that was last asked for is kept
        self.shown_age = -1


class _Part(Mapping[str, Any]):
    __slots__ = ("_changed", "_size", "age", "copy")

    def __init__(self, copy: _Copy, size: int, changed: Sequence[str] = ()) -> None:
        self.copy, self.age, self._size, self._changed = copy, copy.age, size, changed

    def then(self, shown: list[str] | Entries, among: Collection[str] | None) -> "_Part":
        if not (shown or self._size) or (among is None and shown == self.plain()):
            return self
        new = _counted(shown) if isinstance(shown, list) else shown
        old = self if self.age and among is not None else self._entries()
        names = _differing(old, new, old.keys() | new if among is None else among)
        return self._with({name: new.get(name, _ABSENT) for name in names}) if names else self

    def _with(self, changes: Entries) -> "_Part":
        copy, age, size = self.copy, self.age + len(changes), self._size
        if age * _ENTRIES_PER_CHANGE > size or self.age < copy.age:  # or it has a successor
            entries = _present(self._entries() | changes)
            return _Part(_Copy(entries, copy.is_list), len(entries))
        for name, value in changes.items():
            size += (value is not _ABSENT) - (name in self)
            copy.versions.setdefault(name, []).append((age, value))
        copy.age = age
        return _Part(copy, size, list(changes))

    def changed_since(self, earlier: "_Part") -> Sequence[str]:
        if earlier.copy is self.copy and earlier.age + len(self._changed) == self.age:
            return self._changed
        old, new = earlier._entries(), self._entries()
        return _differing(old, new, old.keys() | new)

    def plain(self) -> Any:
        copy = self.copy
        if copy.shown_age != self.age:
            entries = self._entries()
            copy.shown = _listed(entries) if copy.is_list else entries
            copy.shown_age = self.age
        return copy.shown

    def _entries(self) -> Entries:
        if not self.age:
            return self.copy.entries
        changes = {name: self.get(name, _ABSENT) for name in self.copy.versions}
        return _present(self.copy.entries | changes)

    def get(self, name: str, default: Any = None) -> Any:
        versions = self.copy.versions.get(name, ())
        found = bisect_right(versions, self.age, key=itemgetter(0))
        value = versions[found - 1][1] if found else self.copy.entries.get(name, _ABSENT)
        return default if value is _ABSENT else value

    def __contains__(self, name: Any) -> bool:
        return self.get(name, _ABSENT) is not _ABSENT

    def __getitem__(self, name: str) -> Any:
        if (value := self.get(name, _ABSENT)) is _ABSENT:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries())

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        return self._entries() == (other._entries() if type(other) is _Part else other)


_EMPTY = {is_list: _Part(_Copy({}, is_list), 0) for is_list in (False, True)}


def _counted(names: list[str]) -> Entries:
    once = dict.fromkeys(names, 1)
    return once if len(once) == len(names) else dict(Counter(names))


def _listed(counts: Entries) -> list[str]:
    return [name for name, count in counts.items() for _ in range(count)]


def _present(entries: Entries) -> Entries:
    return {name: value for name in sorted(entries) if (value := entries[name]) is not _ABSENT}


def _differing(old: Mapping[str, Any], new: Entries, names: Iterable[str]) -> list[str]:
    return sorted({name for name in names if old.get(name, _ABSENT) != new.get(name, _ABSENT)})
