"""Cuts a driver's whole state down to what a step changed, before the cost of checking it."""

from collections import Counter
from typing import Any

_SMALL = 16  # a part with no more entries stays whole, since it may have required keys


def abridged(state: Any, before: dict[str, Any]) -> tuple[dict[str, Any], list[str]] | None:
    """With the names that it still tells of. None if it is shaped otherwise than `before`."""
    if not isinstance(state, dict) or _shape(state) != _shape(before):
        return None
    try:
        names = {name for part in state for name in _changed(before[part], state[part])}
        return {part: _only(names, value) for part, value in state.items()}, sorted(names)
    except TypeError:  # a list of something other than names
        return None


def _shape(state: dict[str, Any]) -> dict[str, type]:
    return {part: type(value) for part, value in state.items()}


def _changed(old: Any, new: Any) -> set[str]:
    if isinstance(new, list) and old != new:
        return {name for name, _ in Counter(old).items() ^ Counter(new).items()}
    if isinstance(new, dict):
        gone: set[str] = old.keys() - new
        return {name for name, now in new.items() if old.get(name, ...) != now} | gone
    return set()


def _only(names: set[str], part: Any) -> Any:
    if not isinstance(part, list | dict) or len(part) <= _SMALL:
        return part
    if isinstance(part, list):
        return list(filter(names.__contains__, part))
    return {name: part[name] for name in names if name in part}
