"""An expectation that was not met, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Mismatch:
    expected: str
    found: str


def show(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}={show(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(show, value)) or "none"
    return (
        "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    )


def compare(what: str, expected: Any, found: Any) -> Iterator[Mismatch]:
    if isinstance(expected, list):
        expected = sorted(expected)
    if expected != found:
        yield Mismatch(f"{what}: {show(expected)}", f"{what}: {show(found)}")
