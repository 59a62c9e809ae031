"""What a generator knows about one subject."""

import itertools
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from vcspec.base.given import Given
from vcspec.base.step import Reply, S, Step
from vcspec.base.verbs import Mend
from vcspec_reference.rules.history import History
from vcspec_reference.rules.outages import Outages

Option = TypeVar("Option")


class Draw:
    """Random bytes, as choices among whatever is valid at the moment."""

    def __init__(self, drawn: bytes) -> None:
        self.drawn = drawn
        self._bytes = itertools.cycle(drawn)

    def pick(self, options: Sequence[Option]) -> Option:
        return options[next(self._bytes) * len(options) // 256]

    def one_in(self, odds: int) -> bool:
        return next(self._bytes) % odds == odds - 1

    def some(self, options: Sequence[Option], odds: int = 2) -> list[Option]:
        return [option for option in options if self.one_in(odds)]


class Size(NamedTuple):
    """How a variant outgrows its scenario."""

    copies: int = 1  # of each object
    lap: str = r"\w+ "  # a pattern for some of its verbs, each with a space after it
    laps: int = 1  # how often those steps are taken
    wait: int = 0  # ms, after them


class Moves(ABC, Generic[S]):
    """Follows one scenario. Each name in `weights` is a method that proposes steps."""

    turns: ClassVar[int] = 1  # its share of the scenarios
    needs: ClassVar[frozenset[str]]  # the offers that its moves take for granted
    simplifiable: ClassVar[bool] = True  # whether shrinking may leave out arguments and givens
    length: ClassVar[int] = 60
    weights: ClassVar[Mapping[str, int]]
    essential: ClassVar[frozenset[str]]  # the moves that no scenario goes without
    variants: ClassVar[Sequence[Size]] = ()  # in one round of a search
    foresees_variants: ClassVar[bool] = False  # else the rules alone judge them, at either level

    history: History  # set before the first step, and up to date when `follow` is called

    def __init__(self, given: Given, state: S) -> None:
        self.given = given
        self.state = state
        self.now = given.start
        self._generations: Counter[str] = Counter()

    @classmethod
    @abstractmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        """A `given` that the target can be set up with."""

    @classmethod
    def repertoire(cls, draw: Draw) -> list[str]:
        """Leaving moves out lets the rest go deeper."""
        chosen = [name for name in cls.weights if name in cls.essential or not draw.one_in(3)]
        return [name for name in chosen for _ in range(cls.weights[name])]

    def propose(self, move: str, draw: Draw) -> Iterable[Step]:
        steps: Iterable[Step] = getattr(self, move)(draw)
        return steps

    def allows(self, step: Step) -> bool:
        """False outside the contract."""
        return True

    def foresees(self, step: Step) -> bool:
        """False where the real code has a choice that the model cannot see."""
        return True

    def follow(self, step: Step, reply: Reply[S]) -> None:
        """Takes in the model's reply, or at the core level the target's. Variants and shrinking
        never propose."""
        self.state, self.now = reply["state"], self.history.time

    def _fresh(self, name: str) -> str:
        """A UID under this name that has not been used."""
        self._generations[name] += 1
        return name if self._generations[name] == 1 else f"{name}#{self._generations[name]}"

    def _until(self, period: int, origin: int = 0) -> int:
        return period - (self.now - origin) % period


class FaultMoves(Moves[S]):
    """For a subject that has calls to break."""

    def __init__(self, given: Given, state: S) -> None:
        super().__init__(given, state)
        self._outages = Outages(given.running)

    def mend(self, draw: Draw) -> Iterator[Step]:
        if self._outages.broken:
            call, name = draw.pick(sorted(self._outages.broken))
            yield Mend.model_validate({"call": call, "of": name})

    def follow(self, step: Step, reply: Reply[S]) -> None:
        super().follow(step, reply)
        self._outages.follow(step.verb, vars(step))
