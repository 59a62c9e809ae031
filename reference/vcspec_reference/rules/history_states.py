"""The states of one scenario. Each is whole and stays valid, but costs only what its step changed.

A state has parts: numbers, lists of names, and maps. A step copies a small part that it changes.
Copies of a large one would take the square of a scenario's length, so that is a persistent map.
"""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import Any

from rpds import HashTrieMap

_SMALL = 32  # entries
_ABSENT = object()


class _Parts(Mapping[str, Any]):
    _parts: dict[str, Any]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parts)

    def __len__(self) -> int:
        return len(self._parts)


class Snapshot(_Parts):
    """All that a target showed after a step. Its parts are plain, sorted, and not to be changed."""

    def __init__(self, parts: dict[str, Any] | None = None) -> None:
        self._parts = parts or {}

    def then(
        self, shown: Mapping[str, Any], among: Set[str] | None = None, whole: Container[str] = ()
    ) -> "Snapshot":
        """The next. With `among`, all parts but the `whole` ones tell of those names alone."""
        if type(shown) is Snapshot:
            return shown
        parts, earlier = dict(shown), self._parts
        for part, new in shown.items():
            old = earlier.get(part)
            if type(old) is not _Large and new == old:
                parts[part] = old
            elif isinstance(new, (list, dict)):
                parts[part] = _merged(old, new, None if part in whole else among)
        return Snapshot(parts)

    def __getitem__(self, part: str) -> Any:
        value = self._parts[part]
        return _plain(value) if type(value) is _Large else value

    def __eq__(self, other: object) -> bool:
        return self._parts == other._parts if type(other) is Snapshot else dict(self) == other


class State(_Parts):
    """A snapshot as rules read it. A part that the target does not offer is missing.

    Numbers are as they came. Every other part is a map in the order of its names, and a list is a
    map to how often it has each. `in`, `get` and `len` are cheap, however large the part is.
    """

    def __init__(self, snapshot: Snapshot, before: Snapshot) -> None:
        self._parts, self._before = snapshot._parts, before._parts

    def changed(self, part: str) -> Sequence[str]:
        """In order, the names in which a part differs from the state before."""
        old, new = self._before.get(part), self._parts.get(part)
        if old is new or not isinstance(new, (list, dict, _Large)):
            return ()
        if type(old) is type(new) is _Large and new.earlier is old:
            return new.changed
        return _differing(_entries(old or {}), _entries(new))

    def __getitem__(self, part: str) -> Any:
        value = self._parts[part]
        return _entries(value) if type(value) is list else value


class _Large(Mapping[str, Any]):
    """A large part after one step. It shares the rest of its entries with the one before."""

    def __init__(self, is_list: bool, entries: Any, earlier: Any, changed: Sequence[str]):
        self.is_list, self.entries, self.earlier, self.changed = is_list, entries, earlier, changed
        self._twin: object = _ABSENT  # the last that it was found to equal

    def then(self, new: dict[str, Any], among: Iterable[str] | None) -> "_Large":
        entries = self.entries
        for name in (changed := _differing(entries, new, among)):
            entries = entries.insert(name, new[name]) if name in new else entries.remove(name)
        return _Large(self.is_list, entries, self, changed) if changed else self

    def __getitem__(self, name: str) -> Any:
        return self.entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.entries))

    def __len__(self) -> int:
        return len(self.entries)

    def __eq__(self, other: object) -> bool:
        """Two that were alike a step ago can differ only in what has changed since."""
        if self._twin is not other:
            names = None
            if type(other) is _Large and self.earlier and self.earlier._twin is other.earlier:
                names = [*self.changed, *other.changed]
            if _differing(self.entries, _entries(other), names):
                return False
        self._twin = other
        return True

    __hash__ = object.__hash__


@lru_cache(maxsize=16)  # to keep them all would take the square of their number
def _plain(large: _Large) -> Any:
    entries = dict(sorted(large.entries.items()))
    return list(Counter(entries).elements()) if large.is_list else entries


def _merged(old: Any, new: Any, among: Set[str] | None) -> Any:
    if new and among is not None and (others := [name for name in new if name not in among]):
        raise ValueError(f"among: lacks '{others[0]}', of which the state tells")
    if type(old) is _Large:
        return old.then(_entries(new), among)
    is_list = isinstance(new, list)
    if old and among is not None:
        if not new and among.isdisjoint(old):
            return old
        others = [name for name in old if name not in among]
        new = others + new if is_list else {name: old[name] for name in others} | new
    if len(new) > _SMALL:
        return _Large(is_list, HashTrieMap(), None, ()).then(_entries(new), None)
    new = sorted(new) if is_list else dict(sorted(new.items()))
    return old if new == old else new


def _entries(part: Any) -> Any:
    if isinstance(part, list):
        once = dict.fromkeys(part, 1)
        return once if len(once) == len(part) else dict(Counter(part))
    return part.entries if type(part) is _Large else part


def _differing(old: Any, new: Any, among: Iterable[str] | None = None) -> list[str]:
    names = {*old, *new} if among is None else among
    return sorted([name for name in names if old.get(name, _ABSENT) != new.get(name, _ABSENT)])
