"""Hypothesis's draws, as choices among whatever is valid at the moment.

A scenario is one draw of bytes. A draw for every choice would make Hypothesis, and not the code
under test, set the pace.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import TypeVar

import hypothesis
from hypothesis import strategies

Option = TypeVar("Option")

_BYTES = 768
_BATCH = 100


class Dice:
    def __init__(self, drawn: bytes) -> None:
        self._bytes = itertools.cycle(drawn)

    def pick(self, options: Sequence[Option]) -> Option:
        return options[next(self._bytes) * len(options) // 256]

    def one_in(self, odds: int) -> bool:
        return next(self._bytes) % odds == odds - 1

    def some(self, options: Sequence[Option], odds: int = 2) -> list[Option]:
        return [option for option in options if self.one_in(odds)]


def rolls(seed: int) -> Iterator[Dice]:
    """Without end, and the same for the same seed."""
    for batch in itertools.count():
        yield from (Dice(drawn) for drawn in _draw(f"{seed}/{batch}") if any(drawn))


def _draw(seed: str) -> list[bytes]:
    drawn: list[bytes] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=_BATCH,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategies.binary(min_size=_BYTES, max_size=_BYTES))
    def collect(choices: bytes) -> None:
        drawn.append(choices)

    collect()
    return drawn
