"""What to quote from the log of a component that has died."""

import re

_LINES = 20


def end_of(log: str) -> str:
    """From its last words, if a stack or a list of flags would push them out of sight."""
    lines = log.strip().splitlines()
    causes = [
        number
        for number, line in enumerate(lines)
        if re.match(r"panic: |fatal error: |F\d{4} |(Error: )?unknown (shorthand )?flag", line)
    ]
    first = min([max(len(lines) - _LINES, 0), *causes[-1:]])
    quoted = "".join(f"\n    {line[:300]}" for line in lines[first : first + _LINES])
    return f"; its log ends:{quoted}" if quoted else ""
