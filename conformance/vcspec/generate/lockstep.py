"""The model beside a target's replies, compared after every step."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from vcspec.cases.case import Scenario
from vcspec.cases.given import Given
from vcspec.cases.state import Reply
from vcspec.cases.values import Subject
from vcspec.cases.verbs import Step
from vcspec.cases.verbs.common import Advance
from vcspec.cases.verbs.expect import Expect
from vcspec.generate.admission_moves import AdmissionMoves
from vcspec.generate.collector_moves import CollectorMoves
from vcspec.generate.moves import Moves
from vcspec.generate.queue_moves import QueueMoves, in_two_places
from vcspec.generate.scheduler_moves import BIND_DELAY, SchedulerMoves
from vcspec.generate.ties import FollowingQueue
from vcspec.targets.base import Target
from vcspec.targets.reference import Model
from vcspec_reference import Trait

MOVES: Mapping[Subject, type[Moves]] = {
    moves.subject: moves for moves in (QueueMoves, CollectorMoves, AdmissionMoves, SchedulerMoves)
}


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


def differing(subject: Subject, step: Step, one: Reply, other: Reply) -> list[str]:
    """The parts of the state, and "result", in which two replies disagree where both must agree."""
    if subject == "scheduler" and not _settled(step):
        return []
    ours, theirs = one["state"], other["state"]
    parts = [
        part
        for part, value in ours.items()
        if part in theirs
        and value != theirs[part]
        and part != "skew_warnings"  # model only
        and (part != "pods" or not in_two_places(ours))  # GetPod may then find either copy
        and (part != "nodes" or _bound(value) != _bound(theirs[part]))  # any node with room will do
    ]
    result, others = one.get("result", {}), other.get("result", {})
    return (
        ["result", *parts] if any(result[k] != others[k] for k in result.keys() & others) else parts
    )


def _settled(step: Step) -> bool:
    return isinstance(step, Expect) or (isinstance(step, Advance) and step.by == BIND_DELAY)


def _bound(nodes: Mapping[str, Any]) -> dict[str, bool]:
    return {pod: bool(node) for pod, node in nodes.items()}


@dataclass
class Lockstep:
    """Where the real code may choose, the model takes the choice that it saw."""

    subject: Subject
    given: Given
    traits: frozenset[Trait]
    steps: list[Step] = field(default_factory=list)
    expected: list[Reply] = field(default_factory=list)
    found: list[Reply] = field(default_factory=list)
    reached: Counter[str] = field(default_factory=Counter)
    divergence: Divergence | None = None

    def __post_init__(self) -> None:
        self._favoured: list[str] = []
        queue = partial(FollowingQueue, favoured=self._favoured)
        self._model = Model(self.subject, self.given, self.traits, queue)
        self.moves: Moves | None = None

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.subject, self.given, tuple(self.steps))

    def keep_to_rules(self) -> Moves:
        """For generated scenarios. Written cases may go outside the contract on purpose."""
        self.moves = MOVES[self.subject](self.given, self._model.rig.state())
        return self.moves

    def take(self, step: Step, answer: Callable[[Step], Reply] | None) -> bool:
        """False, with nothing done, if the rules forbid it. No `answer`: the model is alone."""
        if self.moves and not self.moves.allows(step):
            return False
        found = answer(step) if answer else None
        if found and self.subject == "queue":
            self._favoured[:] = self._handed_out(found)
        expected = self._model(step)
        self.steps.append(step)
        self.expected.append(expected)
        self.found.append(found or expected)
        if found and differing(self.subject, step, expected, found):
            self.divergence = Divergence(self.scenario, self.expected, self.found)
        elif self.moves:
            self.reached.update(self.moves.follow(step, expected))
        return True

    def _handed_out(self, found: Reply) -> Iterable[str]:
        if "pod" in found.get("result", ()):
            return [found["result"]["pod"]]
        before, after = self.found[-1]["state"] if self.found else {}, found["state"]
        if after["waiting"] >= before.get("waiting", 0):
            return ()
        return {*after["held"]} - {*before["held"]} or {*after["held"]} - {*after["active"]}


def play(target: Target, scenario: Scenario) -> list[Reply]:
    with target.session(scenario) as send:
        return [send(step) for step in scenario.steps]


def follow(
    scenario: Scenario, replies: Iterable[Reply], traits: frozenset[Trait], generated: bool = False
) -> Lockstep:
    """Holds recorded replies to the model, up to the first that it would not give."""
    lockstep = Lockstep(scenario.subject, scenario.given, traits)
    if generated:
        lockstep.keep_to_rules()
    answers: Iterator[Reply] = iter(replies)
    for step in scenario.steps:
        if not lockstep.take(step, lambda _: next(answers)) or lockstep.divergence:
            break
    return lockstep


def prefix(scenario: Scenario, length: int) -> Scenario:
    return replace(scenario, steps=scenario.steps[:length])
