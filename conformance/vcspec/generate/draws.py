"""The random bytes behind each generated scenario, from Hypothesis.

A scenario is one draw of bytes. A draw for every choice would make Hypothesis, and not the code
under test, set the pace.
"""

import itertools
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir

from vcspec.base import Draw

_BYTES = 768
_BATCH = 100


def draws(seed: int) -> Iterator[Draw]:
    """Without end, and the same for the same seed."""
    for batch in itertools.count():
        yield from (Draw(drawn) for drawn in _draw(f"{seed}/{batch}") if any(drawn))


@contextmanager
def _home_elsewhere() -> Iterator[None]:
    """Even with no database, Hypothesis would leave caches in `.hypothesis/`."""
    with tempfile.TemporaryDirectory(prefix="vcspec-") as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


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

    with _home_elsewhere():
        collect()
    return drawn
