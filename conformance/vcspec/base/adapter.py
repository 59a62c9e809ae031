"""Puts steps to a model or a user's class: the in-process counterpart of a driver."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic

from vcspec.base.expect import Expect
from vcspec.base.given import Given
from vcspec.base.step import Reply, S, Step
from vcspec.base.values import key_of, name_of
from vcspec.base.verbs import Advance, Mend, Refuse, Stall
from vcspec_reference import Trait
from vcspec_reference.calls import Faults
from vcspec_reference.clock import Clock

EPOCH = 946_684_800_000  # 2000-01-01T00:00:00Z, where Go's virtual time starts too

# A target's replies up to and including the step that the model is taking, or none.
Peek = Callable[[], Sequence[Reply]]


@dataclass(frozen=True)
class Setup:
    given: Given
    clock: Clock
    traits: frozenset[Trait]
    own_class: Callable[[Any], Any] | None = None  # a user's, in the model's place
    peek: Peek | None = None  # for the model to make a free choice as a target did
    brief: bool = False  # it may tell only of the objects that a step touched


class Adapter(ABC, Generic[S]):
    """Each verb is the method of its name."""

    # What a user's class must have in the model's place. The first says that it is meant for it.
    methods: ClassVar[tuple[str, ...]] = ()
    optional_methods: ClassVar[Mapping[str, str]] = {}  # by the offer that each makes

    # The names or keys of the objects that may have changed, in one that can answer briefly.
    _touched: set[str] | None = None

    @abstractmethod
    def __init__(self, setup: Setup) -> None: ...

    @abstractmethod
    def state(self) -> S: ...

    def state_among(self, names: list[str]) -> S:
        """For an adapter that has `_touched`: the state, as if no other object existed."""
        raise NotImplementedError

    def next_tick(self) -> int | None:
        return None

    def settle(self) -> None:
        """Does all that is due."""

    def follow_choices(self, step: Step) -> None:
        """Ends a step by doing what the model need not do, and `peek` shows that a target did."""

    def perform(self, step: Step, pass_time: Callable[[int], None]) -> Reply[S]:
        result = None
        if isinstance(step, Advance):
            left = step.by
            while left:
                due = self.next_tick()
                stride = left if due is None else min(left, max(due, 1))
                pass_time(stride)
                self.settle()
                left -= stride
        elif not isinstance(step, Expect):
            result = getattr(self, step.verb)(step)
            self.settle()
        self.follow_choices(step)
        reply: Reply[S]
        if self._touched is None or isinstance(step, Expect):
            reply = {"state": self.state()}
        else:
            names = self._namesakes_of({*self._touched, *step.mentions(), *step.introduces()})
            self._touched.clear()
            reply = {"state": self.state_among(names), "among": names}
        if result is not None:
            reply["result"] = result
        return reply

    def _namesakes_of(self, touched: set[str]) -> list[str]:
        """What happens under a key may concern any object that ever had it."""
        for name in touched:
            self._namesakes[key_of(name)].update((name_of(name), name_of(key_of(name))))
        return sorted({name for key in map(key_of, touched) for name in self._namesakes[key]})

    @cached_property
    def _namesakes(self) -> defaultdict[str, set[str]]:
        return defaultdict(set)


class FaultAdapter(Adapter[S]):
    """For a subject that has calls to break."""

    _faults: Faults

    def refuse(self, step: Refuse) -> None:
        self._faults.refuse(step.call, key_of(step.of), step.answer, step.times)

    def stall(self, step: Stall) -> None:
        self._faults.stall(step.call, key_of(step.of))

    def mend(self, step: Mend) -> None:
        self._faults.mend(step.call, key_of(step.of))
