"""The states of one scenario. Each is whole and stays valid, but costs only what its step changed.

A state has parts: numbers, lists of names, and maps. A step copies a small part that it changes.
Copies of a large one would take the square of a scenario's length, so that keeps its changes.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set
from operator import itemgetter
from typing import Any

_SMALL = 32  # entries
_ABSENT = ...  # no JSON value is this, and unlike an `object()` it is still itself when unpickled
_AGE = itemgetter(0)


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
        return value.plain() if type(value) is _Large else value

    def __eq__(self, other: object) -> bool:
        return self._parts == other._parts if type(other) is Snapshot else dict(self) == other

    def __repr__(self) -> str:
        return repr(dict(self))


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
        if type(old) is type(new) is _Large and (old.log, old.age + 1) == (new.log, new.age):
            return new.changed
        return _differing(_entries(old or {}), _entries(new))

    def __getitem__(self, part: str) -> Any:
        value = self._parts[part]
        return _entries(value) if type(value) is list else value


class _Log:
    """All that a large part has been."""

    def __init__(self, is_list: bool) -> None:
        self.is_list = is_list
        self.age = 0  # how many steps have changed it
        self.latest: dict[str, Any] = {}
        self.versions: dict[str, list[tuple[int, Any]]] = {}  # by name: an age, and the new value
        self.plain: tuple[int, Any] = -1, None  # at the age that was last asked for


class _Large(Mapping[str, Any]):
    """A large part after one step. A loop costs as much as all the names that it ever held."""

    def __init__(self, log: _Log, changed: Sequence[str] = ()) -> None:
        self.log, self.age, self.changed, self._size = log, log.age, changed, len(log.latest)

    def then(self, new: dict[str, Any], among: Iterable[str] | None) -> "_Large":
        log = self.log
        if not (changed := _differing(log.latest, new, among)):
            return self
        log.age += 1
        for name in changed:
            log.versions.setdefault(name, []).append((log.age, new.get(name, _ABSENT)))
            if name in new:
                log.latest[name] = new[name]
            else:
                del log.latest[name]
        return _Large(log, changed)

    def plain(self) -> Any:
        if self.log.plain[0] != self.age:
            entries = dict(sorted(self.entries().items()))
            plain = list(Counter(entries).elements()) if self.log.is_list else entries
            self.log.plain = self.age, plain
        return self.log.plain[1]

    def entries(self) -> dict[str, Any]:
        if self.age == self.log.age:
            return self.log.latest
        names = self.log.versions if self else ()
        return {name: value for name in names if (value := self._at(name)) is not _ABSENT}

    def _at(self, name: str) -> Any:
        versions = self.log.versions.get(name, ())
        found = bisect_right(versions, self.age, key=_AGE)
        return versions[found - 1][1] if found else _ABSENT

    def __getitem__(self, name: str) -> Any:
        if (value := self._at(name)) is _ABSENT:
            raise KeyError(name)
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.entries()))

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        return bool(self.entries() == _entries(other))


def _merged(old: Any, new: Any, among: Set[str] | None) -> Any:
    if new and among is not None and (others := [name for name in new if name not in among]):
        raise ValueError(f"among: lacks '{others[0]}', of which the state tells")
    if type(old) is _Large:
        if old.age == old.log.age:
            return old.then(_entries(new), among)
        old = old.plain()  # its log has gone on with another state
    is_list = isinstance(new, list)
    if old and among is not None:
        if not new and among.isdisjoint(old):
            return old
        others = [name for name in old if name not in among]
        new = others + new if is_list else {name: old[name] for name in others} | new
    if len(new) > _SMALL:
        return _Large(_Log(is_list)).then(_entries(new), None)
    new = sorted(new) if is_list else dict(sorted(new.items()))
    return old if new == old else new


def _entries(part: Any) -> Any:
    if isinstance(part, list):
        once = dict.fromkeys(part, 1)
        return once if len(once) == len(part) else dict(Counter(part))
    return part.entries() if type(part) is _Large else part


def _differing(old: Any, new: Any, among: Iterable[str] | None = None) -> list[str]:
    names = old.keys() | new if among is None else among
    return sorted([name for name in names if old.get(name, _ABSENT) != new.get(name, _ABSENT)])
