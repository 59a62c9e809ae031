"""Puts steps to a model or a user's class: the in-process counterpart of a driver."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic

from vcspec.base.expect import Expect
from vcspec.base.given import Given
from vcspec.base.step import Reply, S, Step
from vcspec.base.values import key_of, name_of
from vcspec.base.verbs import Advance, Mend, Refuse, Stall
from vcspec_reference import Trait, VirtualClock
from vcspec_reference.calls import Faults

EPOCH = 946_684_800_000  # 2000-01-01T00:00:00Z, where Go's virtual time starts too

# A target's replies up to and including the step that the model is taking, or none.
Peek = Callable[[], Sequence[Reply]]
Among = dict[str, str]  # some objects: the key of each name


@dataclass(frozen=True)
class Setup:
    given: Given
    traits: frozenset[Trait]
    own_class: Callable[[Any], Any] | None = None  # a user's, in the model's place
    peek: Peek | None = None  # for the model to make a free choice as a target did
    on_wait: Callable[[int], object] = lambda milliseconds: None  # keeps another clock in step


class Adapter(ABC, Generic[S]):
    """Each verb is the method of its name."""

    # What a user's class must have in the model's place. The first says that it is meant for it.
    methods: ClassVar[tuple[str, ...]] = ()
    optional_methods: ClassVar[Mapping[str, str]] = {}  # by the offer that each makes

    def __init__(self, setup: Setup) -> None:
        self._setup, self._is_model = setup, not setup.own_class
        self._clock = VirtualClock(EPOCH + setup.given.start)  # quicker to read than a frozen one
        self._touched: set[str] = set()  # the keys under which this step may have changed anything
        self._namesakes: defaultdict[str, Among] = defaultdict(dict)  # all that have had each key

    @abstractmethod
    def _state(self, among: Among) -> S:
        """The parts that list objects tell of these alone, and the others are whole."""

    def next_tick(self) -> int | None:
        return None

    def settle(self) -> None:
        """Does all that is due."""

    def follow_choices(self, step: Step) -> None:
        """Ends a step by doing what the model need not do, and `peek` shows that a target did."""

    def perform(self, step: Step) -> Reply[S]:
        result = None
        if isinstance(step, Advance):
            left = step.by
            while left:
                due = self.next_tick()
                stride = left if due is None else min(left, max(due, 1))
                self._clock.time += stride
                self._setup.on_wait(stride)
                self.settle()
                left -= stride
        elif not isinstance(step, Expect):
            for name in (*step.mentions(), *step.introduces()):
                self._touch(name)
            result = getattr(self, step.verb)(step)
            self.settle()
        self.follow_choices(step)
        # What a user's class has touched cannot be known.
        among = self._among(self._touched if self._is_model else {*self._namesakes, *self._touched})
        self._touched.clear()
        reply: Reply[S] = {"state": self._state(among)}
        if self._is_model:
            reply["among"] = list(among)
        if result is not None:
            reply["result"] = result
        return reply

    def _touch(self, name: str) -> None:
        key = key_of(name)
        self._namesakes[key][name] = key
        self._touched.add(key)

    def _among(self, keys: Iterable[str]) -> Among:
        """What happens under a key may concern any object that ever had it."""
        among: Among = {}
        for key in keys:
            among[name_of(key)] = key
            among |= self._namesakes[key]
        return among


class FaultAdapter(Adapter[S]):
    """For a subject that has calls to break."""

    _faults: Faults

    def refuse(self, step: Refuse) -> None:
        self._faults.refuse(step.call, key_of(step.of), step.answer, step.times)

    def stall(self, step: Stall) -> None:
        self._faults.stall(step.call, key_of(step.of))

    def mend(self, step: Mend) -> None:
        self._faults.mend(step.call, key_of(step.of))
