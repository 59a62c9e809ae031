"""Times as manifests and people write them. Inside, they are the model's milliseconds."""

import re
from datetime import UTC, datetime, timedelta

from vcspec_reference.clock import SECOND

_EPOCH = datetime.fromtimestamp(0, UTC)
_TIME = re.compile(
    r"(?P<seconds>\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)(?:[.,]\d+)?"
    r" ?(?P<offset>Z|[-+]\d\d(?::?\d\d)?)?",
    re.ASCII,
)
_UNITS = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))


def parse_time(text: object) -> int:
    """Fractions are dropped, as they are when Volcano stores a time."""
    found = _TIME.fullmatch(str(text).strip().upper())
    if not found:
        raise ValueError(f"'{text}' is not a time; write it as in 2025-03-01T12:00:00Z")
    if not found["offset"]:
        raise ValueError(f"'{text}' has no time zone; add Z for UTC, or an offset such as +02:00")
    try:
        moment = datetime.fromisoformat(found["seconds"] + found["offset"]).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"'{text}' is not a time: {error}") from None
    return (moment - _EPOCH) // timedelta(milliseconds=1)


GO_ZERO_TIME = parse_time("0001-01-01T00:00:00Z")  # how Go spells "no time"
LAST_TIME = parse_time("9999-12-31T23:59:59Z")


def format_time(moment: int) -> str:
    exact = _EPOCH + timedelta(milliseconds=moment)
    return exact.isoformat(timespec="seconds").replace("+00:00", "Z")


def format_span(milliseconds: int) -> str:
    """As in 1h30m."""
    left, words = milliseconds // SECOND, ""
    for unit, seconds in _UNITS:
        count, left = divmod(left, seconds)
        words += f"{count}{unit}" if count else ""
    return words or "0s"
