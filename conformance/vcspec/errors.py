"""The two ways in which a command ends without a verdict."""

import difflib
from collections.abc import Iterable


class VcspecError(Exception):
    exit_code: int


class InputError(VcspecError):
    """Bad usage, or a file that cannot be understood."""

    exit_code = 2


class TargetError(VcspecError):
    """The target could not be run. Never a pass, a failure or a known failure."""

    exit_code = 3


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""
