"""A session whose steps are written into a history, for the rules to judge."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from vcspec.base import LONG_WAIT, Expect, Reply, Step
from vcspec.base.verbs import Advance
from vcspec.cases.case import Scenario
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Session, Target
from vcspec_reference import Trait
from vcspec_reference.profiles import Kind
from vcspec_reference.rules.history import DEFAULT_LATE, History
from vcspec_reference.rules.rule import Breach, Rule

LARGE = 400  # steps; with more, a whole state after each would cost too much
_LOOK = Expect.model_construct()


@dataclass
class Recorder:
    scenario: Scenario
    history: History
    send: Session
    exact_rules: Sequence[Rule] = ()  # those that judge it, beside the rules of the guarantees

    def __post_init__(self) -> None:
        self.steps: list[Step] = []  # one for each moment
        self.replies: list[Reply] = []  # likewise, but none in a large scenario
        self.history.begin(self.look()["state"])

    def look(self) -> Reply:
        """The whole state."""
        return self.send(_LOOK)

    def take(self, step: Step, closing: bool = False) -> Reply:
        self.latest = step  # it is in `steps` only once it is answered
        reply = self.send(step)
        if not isinstance(step, Expect):
            arguments = step.message()
            self.history.record(
                arguments.pop("verb"),
                arguments,
                reply["state"],
                reply.get("result"),
                closing=closing,
            )
            self.steps.append(step)
            self.replies.append(reply)
        return reply

    def close(self) -> None:
        """Takes the closing steps, as far as the target can wait for them."""
        history = self.history
        for step in SUBJECTS[self.scenario.subject].closing(history):
            waits = isinstance(step, Advance) and step.by
            elapsed = history.time - self.scenario.given.start
            if waits and elapsed + waits > LONG_WAIT and "long-waits" not in history.offers:
                return
            if history.offers.issuperset(step.needs()):
                self.take(step, closing=True)
        history.closed = True

    def breaches(self) -> dict[str, Breach]:
        """The first of each requirement that is broken, the earliest first."""
        rules = [*SUBJECTS[self.scenario.subject].rules, *self.exact_rules]
        found = [(r.requirement, breach) for r in rules if (breach := r(self.history).breach)]
        first: dict[str, Breach] = {}
        for requirement, breach in sorted(found, key=lambda pair: pair[1].moment.index):
            first.setdefault(requirement, breach)
        return first


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """A history holds no garbage, and searching it again and again can double a case's time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def new_history(target: Target, scenario: Scenario, traits: frozenset[Trait], late: int) -> History:
    behaviours = frozenset(trait for trait in traits if trait.kind != Kind.DEFECT)
    offers = target.info.offers[scenario.subject]
    return History(scenario.given.model_dump(), behaviours, offers, late)


@contextmanager
def recording(
    target: Target, scenario: Scenario, traits: frozenset[Trait], late: int = DEFAULT_LATE
) -> Iterator[Recorder]:
    with target.session(scenario) as send:
        yield Recorder(scenario, new_history(target, scenario, traits, late), send)


def replay(
    target: Target, scenario: Scenario, traits: frozenset[Trait], late: int = DEFAULT_LATE
) -> Recorder:
    """A scenario's steps and then the closing ones, whatever it expects."""
    with recording(target, scenario, traits, late) as recorder:
        target.announce(scenario.steps)
        for step in scenario.steps:
            recorder.take(step)
        recorder.close()
    return recorder
