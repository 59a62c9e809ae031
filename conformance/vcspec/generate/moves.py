"""What a generator knows about one subject."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar

from vcspec.cases.given import Given
from vcspec.cases.state import Reply, State
from vcspec.cases.values import Subject
from vcspec.cases.verbs import Step
from vcspec.cases.verbs.common import Advance
from vcspec.generate.dice import Dice


class Moves(ABC):
    """Follows one scenario. Each name in `weights` is a method that proposes steps."""

    subject: ClassVar[Subject]
    length: ClassVar[int] = 60
    weights: ClassVar[Mapping[str, int]]
    essential: ClassVar[frozenset[str]]  # the moves that no scenario goes without
    hard_places: ClassVar[tuple[str, ...]]

    def __init__(self, given: Given, state: State) -> None:
        self.given = given
        self.state = state
        self.now = given.start
        self._generations: Counter[str] = Counter()

    @classmethod
    @abstractmethod
    def setting(cls, dice: Dice, offers: frozenset[str]) -> Given:
        """A `given` that the target can be set up with."""

    @classmethod
    def repertoire(cls, dice: Dice) -> list[str]:
        """Leaving moves out lets the rest go deeper."""
        chosen = [name for name in cls.weights if name in cls.essential or not dice.one_in(3)]
        return [name for name in chosen for _ in range(cls.weights[name])]

    def propose(self, move: str, dice: Dice) -> Iterable[Step]:
        steps: Iterable[Step] = getattr(self, move)(dice)
        return steps

    def allows(self, step: Step) -> bool:
        """False outside the contract, and where the real code has a choice that cannot be seen."""
        return True

    def follow(self, step: Step, reply: Reply) -> list[str]:
        """Takes in the model's reply, and names the hard places that the step reached."""
        reached = list(self._reached(step, reply))
        self.state = reply["state"]
        self.now += step.by if isinstance(step, Advance) else 0
        return reached

    @abstractmethod
    def _reached(self, step: Step, reply: Reply) -> Iterator[str]:
        """Called while `state` and `now` are still those before the step."""

    def _fresh(self, name: str) -> str:
        """A UID under this name that has not been used."""
        self._generations[name] += 1
        return name if self._generations[name] == 1 else f"{name}#{self._generations[name]}"

    def _until(self, period: int, origin: int = 0) -> int:
        return period - (self.now - origin) % period
