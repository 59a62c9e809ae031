"""The two ways in which a command ends without a verdict."""

import difflib
from collections.abc import Collection, Iterable
from typing import Literal


class VcspecError(Exception):
    exit_code: int


class InputError(VcspecError):
    """Bad usage, or a file that cannot be understood."""

    exit_code = 2


class TargetError(VcspecError):
    """The target could not be run. Never a pass or a failure."""

    exit_code = 3


How = Literal["crash", "hang"]


class Died(TargetError):
    """The code under test crashed or hung. That is a finding, and a new process can go on."""

    def __init__(self, message: str, how: How, stack: str) -> None:
        super().__init__(message)
        self.how, self.stack = how, stack

    def __reduce__(self) -> tuple[type["Died"], tuple[str, How, str]]:
        """A worker process sends it with its findings."""
        return Died, (str(self), self.how, self.stack)


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word, list(known), n=1)
    return f"; did you mean '{close[0]}'?" if close else ""


def misspelt(word: str, known: Collection[str]) -> str | None:
    """The known word of which this is a slip. Stricter than a suggestion, since it is refused."""
    likeness = {
        other: difflib.SequenceMatcher(None, _letters(word), _letters(other)) for other in known
    }
    for other in sorted(known, key=lambda other: (-likeness[other].ratio(), other)):
        shared = sum(block.size for block in likeness[other].get_matching_blocks())
        if likeness[other].ratio() >= 0.8 or max(len(word), len(other)) - shared <= 1:
            return None if word in known else other
    return None


def _letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))
