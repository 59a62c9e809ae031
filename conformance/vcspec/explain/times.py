"""Times as manifests and people write them. Inside, they are the model's milliseconds."""

import re
from datetime import UTC, datetime, timedelta

from vcspec_reference.clock import SECOND

_EPOCH = datetime.fromtimestamp(0, UTC)
_UNITS = (("d", 86_400), ("h", 3600), ("m", 60), ("s", 1))


def parse_time(text: object) -> int:
    """Fractions are dropped, as they are when Volcano stores a time."""
    try:
        moment = datetime.fromisoformat(re.sub(r" (?=[-+Z])", "", str(text).strip().upper()))
        in_utc = moment.tzinfo and moment.astimezone(UTC).replace(microsecond=0)
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a time; write it as in 2025-03-01T12:00:00Z") from None
    if not in_utc:
        raise ValueError(f"'{text}' has no time zone; add Z for UTC, or an offset such as +02:00")
    return (in_utc - _EPOCH) // timedelta(milliseconds=1)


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
