"""What a timeline shows of a subject: where each object was after a step, and what fell due."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from vcspec.base.given import Given
from vcspec.base.step import Reply, S


@dataclass(frozen=True)
class Whereabouts:
    kind: str  # picks the colour
    words: str


Row = tuple[dict[str, Whereabouts], dict[str, int]]  # where each object is, and when it falls due


class Lanes(Generic[S]):
    """Follows one scenario. As it is here, it has nothing to show."""

    due_word: ClassVar[str] = ""
    reasons: Mapping[str, str] = {}  # why time moves an object on, by the words for where it was
    also_told: ClassVar[tuple[str, ...]] = ()  # the parts of the state whose changes a trace tells
    marks_seconds = False  # whether the edge of each second matters

    def __init__(self, given: Given) -> None:
        pass

    def follow(self, verb: str, arguments: Any, now: int, reply: Reply[S]) -> Row:
        """Takes in a step, as it was written, and its reply."""
        return {}, {}
