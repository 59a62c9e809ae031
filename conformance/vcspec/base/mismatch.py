"""An expectation that was not met, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from vcspec.base.bounds import Bounds


@dataclass(frozen=True)
class Mismatch:
    expected: str
    found: str
    may_be_late: bool = False
    """Something that is due has yet to happen. At the core level it is forgiven if, in a run of the
    same steps, no mismatch with this `expected` is left at some time within the lateness bound."""
    too_many: bool = False  # a count is above what is expected


def show(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={show(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(show, value)) or "none"
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def compare(what: str, expected: Any, found: Any, may_be_late: bool = False) -> Iterator[Mismatch]:
    if isinstance(expected, list):
        expected = sorted(expected)
    elif isinstance(expected, BaseModel) and not isinstance(expected, Bounds):
        expected = expected.model_dump()
        # In its order, since lists of known failures hold the words of what is found.
        found = found and {key: found[key] for key in expected if key in found} | found
    if not (expected.admit(found) if isinstance(expected, Bounds) else expected == found):
        least = expected.at_least if isinstance(expected, Bounds) else expected
        over = isinstance(found, int) and isinstance(least, int) and found > least
        yield Mismatch(f"{what}: {show(expected)}", f"{what}: {show(found)}", may_be_late, over)
