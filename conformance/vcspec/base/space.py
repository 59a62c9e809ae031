"""What an exhaustive search knows about one subject."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from vcspec.base.given import Given
from vcspec.base.step import Step

Move = tuple[str, str]  # its name, and the object that it is about or ""


@dataclass(frozen=True)
class Space(ABC):
    """Every scenario that a few moves can make of a few objects, in one setting."""

    own_moves: ClassVar[Sequence[str]]  # those that there are for each object
    shared_moves: ClassVar[Sequence[str]]
    deep: ClassVar[bool] = True  # whether one object is searched further than two are

    given: Given
    objects: int

    @classmethod
    @abstractmethod
    def settings(cls, offers: frozenset[str]) -> Iterable[Given]: ...

    @property
    def moves(self) -> list[Move]:
        own = [(move, name) for name in "ab"[: self.objects] for move in self.own_moves]
        return own + [(move, "") for move in self.shared_moves]

    @abstractmethod
    def step(self, move: Move, adapter: Any, number: int) -> Step | None:
        """None where it makes no sense. No two steps of a scenario have one `number`."""

    @abstractmethod
    def situation(self, adapter: Any) -> object:
        """All of the model that a later step could depend on: equal ones have equal `repr`s.

        Times are counted from now, and what only counts the past is left out.
        """
