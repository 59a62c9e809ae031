"""A session whose steps are written into a history, for the rules to judge."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vcspec.base import Expect, Reply, Step
from vcspec.cases.case import Scenario
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Session, Target
from vcspec_reference import Trait
from vcspec_reference.history import DEFAULT_LATE, Breach, History
from vcspec_reference.profiles import Kind

LOOK = Expect.model_construct()


@dataclass
class Recorder:
    subject: str
    history: History
    send: Session

    def __post_init__(self) -> None:
        self.steps: list[Step] = []  # one for each moment
        self.first = self.send(LOOK)
        self.history.begin(self.first["state"])

    def take(self, step: Step, closing: bool = False) -> Reply:
        reply = self.send(step)
        if not isinstance(step, Expect):
            arguments = step.message()
            verb = arguments.pop("verb")
            self.history.record(
                verb,
                arguments,
                reply["state"],
                reply.get("result"),
                closing=closing,
                among=reply.get("among"),
            )
            self.steps.append(step)
        return reply

    def close(self) -> None:
        for step in SUBJECTS[self.subject].closing(self.history):
            if self.history.offers.issuperset(step.needs()):
                self.take(step, closing=True)
        self.history.closed = True

    def breaches(self) -> dict[str, Breach]:
        """The first of each requirement that is broken, the earliest first."""
        found = [(rule.requirement, rule(self.history)) for rule in SUBJECTS[self.subject].rules]
        first: dict[str, Breach] = {}
        for name, breach in sorted(
            ((n, b) for n, b in found if b), key=lambda f: f[1].moment.index
        ):
            first.setdefault(name, breach)
        return first


@contextmanager
def recording(
    target: Target, scenario: Scenario, traits: frozenset[Trait], late: int = DEFAULT_LATE
) -> Iterator[Recorder]:
    behaviours = frozenset(trait for trait in traits if trait.kind != Kind.DEFECT)
    offers = target.info.offers[scenario.subject]
    with target.session(scenario) as send:
        history = History(scenario.given.model_dump(), behaviours, offers, late)
        yield Recorder(scenario.subject, history, send)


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
