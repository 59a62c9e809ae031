"""How long the rules let a queue take. Settings can lengthen these times, and never shorten them,
since a correct queue may have numbers of its own."""

from collections.abc import Mapping
from typing import Any

from vcspec_reference.clock import SECOND

# More retries than this within a second, with nothing to prompt them, are a hot loop.
MOST_RETRIES = 20
# For each pod that the queue has held at once, so that a random or a round-robin order passes.
MOST_OVERTAKINGS = 10


def retry_limit(given: Mapping[str, Any]) -> int:
    """The longest backoff, half as much again for jitter, and a second for the flush."""
    return int(max(given["initial_backoff"], given["max_backoff"], 10 * SECOND) * 3 // 2) + SECOND


def rescue_limit(given: Mapping[str, Any]) -> int:
    """Twice the parking limit, since a sweep may come as seldom as that, and then a backoff."""
    return 2 * int(max(given["max_parked"], 300 * SECOND)) + retry_limit(given)


def asks_for_hot_loops(given: Mapping[str, Any]) -> bool:
    """A backoff that is off, or nearly, is the user's own choice."""
    return bool(min(given["initial_backoff"], given["max_backoff"]) * MOST_RETRIES < SECOND)
