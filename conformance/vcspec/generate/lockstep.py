"""The model beside a target's replies, compared after every step."""

import itertools
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from vcspec.base import Given, Moves, Reply, Step
from vcspec.base.verbs import Advance
from vcspec.cases.case import Scenario
from vcspec.errors import Died
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.reference import Model
from vcspec_reference import Trait

DIED = "died"  # as a part in which two replies differ
_BATCH = 12  # steps


@dataclass(frozen=True)
class Divergence:
    """A scenario at whose last step two sides answer differently."""

    scenario: Scenario
    expected: Sequence[Reply]
    found: Sequence[Reply]

    @property
    def parts(self) -> list[str]:
        return differing(
            self.scenario.subject, self.scenario.steps[-1], self.expected[-1], self.found[-1]
        )

    @property
    def death(self) -> Died | None:
        return self.found[-1].get("died") or self.expected[-1].get("died")


def differing(subject: str, step: Step, one: Reply, other: Reply) -> list[str]:
    """The parts of the state, and "result", in which two replies disagree where both must agree."""
    if "died" in one or "died" in other:
        return [DIED] if ("died" in one) != ("died" in other) else []
    if one == other:
        return []
    tolerates, essence = SUBJECTS[subject].tolerates, SUBJECTS[subject].essence
    ours, theirs = essence(one["state"]), essence(other["state"])
    parts = [
        part
        for part, value in ours.items()
        if part in theirs and value != theirs[part] and not tolerates(step, part, ours, theirs)
    ]
    result, others = one.get("result", {}), other.get("result", {})
    return (
        ["result", *parts] if any(result[k] != others[k] for k in result.keys() & others) else parts
    )


# A target's replies to its next steps. Those after a wrong one are never asked for.
Answers = Callable[[Sequence[Step]], Iterable[Reply]]


@dataclass
class Lockstep:
    """The model runs ahead of the target's replies until `catch_up`, or until it meets a choice
    that the real code is free to make: it then takes the one that it saw. With no `answers` it is
    alone."""

    subject: str
    given: Given
    traits: frozenset[Trait]
    answers: Answers | None = None
    steps: list[Step] = field(default_factory=list)
    expected: list[Reply] = field(default_factory=list)
    found: list[Reply] = field(default_factory=list)
    reached: Counter[str] = field(default_factory=Counter)
    divergence: Divergence | None = None

    def __post_init__(self) -> None:
        # With no cycle, all its replies are freed at once, and the collector never searches them.
        itself = weakref.proxy(self)
        self.model = Model(self.subject, self.given, self.traits, lambda: itself._peek())
        self.at_first = self.model.adapter.state()
        self._announced = 0
        self._coming: Iterable[Reply] = ()
        self.moves: Moves | None = None
        self.last_word: Reply | None = None  # of a model that has died

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.subject, self.given, tuple(self.steps))

    def keep_to_rules(self) -> Moves:
        """For generated scenarios. Written cases may go outside the contract on purpose."""
        self.moves = SUBJECTS[self.subject].moves(self.given, self.at_first)
        return self.moves

    def take(self, step: Step) -> bool:
        """False, with nothing done, if the rules forbid it or the model has died."""
        if self.last_word and not (isinstance(step, Advance) and self._may_outlive(self.steps[-1])):
            return False
        if self.moves and not self.moves.allows(step):
            return False
        self.steps.append(step)
        if self.answers and len(self.steps) - self._announced >= _BATCH:
            self._announce()
        try:
            expected = self.last_word or self.model(step)
        except Died as death:
            expected = self.last_word = {"state": {}, "died": death}
        if not self.divergence:
            self.expected.append(expected)
            if len(self.found) == len(self.steps):  # a tie made the target take it first
                self._compare()
        if self.moves and not self.divergence:
            reply: Reply = {"state": self.moves.state} if self.last_word else expected
            for place in self.moves.follow(step, reply):
                self.reached[place] += 1
        return True

    def catch_up(self, meanwhile: Callable[["Lockstep"], object] = lambda _: None) -> None:
        """Has the target take every step so far, and forgets those after a divergence."""
        if self.answers and not self.divergence:
            self._announce()
            meanwhile(self)
            for reply in self._coming:
                self.found.append(reply)
                if len(self.found) <= len(self.expected):
                    self._compare()
                if self.divergence:
                    return

    def _announce(self) -> None:
        """Lets the target work on these steps while the model goes on."""
        assert self.answers
        coming = self.answers(self.steps[self._announced :])
        self._coming, self._announced = itertools.chain(self._coming, coming), len(self.steps)

    def _compare(self) -> None:
        """The target's latest reply with the model's."""
        last = len(self.found) - 1
        if self.found[last] == self.expected[last]:
            self.found[last] = self.expected[last]  # which makes later comparisons free
            return
        if DIED in self.expected[last] and self._may_outlive(self.steps[last]):
            return
        if differing(self.subject, self.steps[last], self.expected[last], self.found[last]):
            del self.steps[last + 1 :], self.expected[last + 1 :]
            self.divergence = Divergence(self.scenario, self.expected, self.found)

    def _may_outlive(self, step: Step) -> bool:
        """Whether real code may need more time after this step to die of it, as the model has."""
        return SUBJECTS[self.subject].is_unsettled(step)

    def _peek(self) -> Sequence[Reply]:
        self.catch_up()
        return () if self.divergence or (self.found and DIED in self.found[-1]) else self.found


@contextmanager
def answering(target: Target, scenario: Scenario) -> Iterator[Answers]:
    with target.session(scenario) as send:
        last_word: Reply | None = None

        def answer(step: Step) -> Reply:
            nonlocal last_word
            try:
                return last_word or send(step)
            except Died as death:
                last_word = {"state": {}, "died": death}
                return last_word

        def answers(steps: Sequence[Step]) -> Iterable[Reply]:
            if not last_word:
                target.announce(steps)
            return map(answer, steps)

        yield answers


def replies_of(target: Target, scenario: Scenario) -> list[Reply]:
    with answering(target, scenario) as answers:
        return list(answers(scenario.steps))


def follow(
    scenario: Scenario, replies: Iterable[Reply], traits: frozenset[Trait], generated: bool = False
) -> Lockstep:
    """Holds recorded replies to the model, up to the first that it would not give."""
    recorded = iter(replies)
    lockstep = Lockstep(
        scenario.subject, scenario.given, traits, lambda steps: [next(recorded) for _ in steps]
    )
    if generated:
        lockstep.keep_to_rules()
    for step in scenario.steps:
        if lockstep.divergence or not lockstep.take(step):
            break
        lockstep.catch_up()
    return lockstep


def prefix(scenario: Scenario, length: int) -> Scenario:
    return replace(scenario, steps=scenario.steps[:length])
