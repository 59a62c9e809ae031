"""The one record of what a target did in a scenario."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

from vcspec.base import Expect, Given, Reply, State, Step
from vcspec.cases.case import Scenario
from vcspec.errors import Died
from vcspec.targets.base import Recording, TargetInfo
from vcspec_reference.profiles import Kind, Trait
from vcspec_reference.rules.history import DEFAULT_LATE, History

Traits = frozenset[Trait]


@dataclass(frozen=True)
class Terms:
    """What a target is held to."""

    behaviours: Traits = frozenset()
    defects: Traits = frozenset()  # those that are listed for it
    late: int = DEFAULT_LATE  # ms

    @classmethod
    def of(cls, traits: Traits, late: int = DEFAULT_LATE) -> Self:
        defects = frozenset(trait for trait in traits if trait.kind == Kind.DEFECT)
        return cls(traits - defects, defects, late)

    @property
    def traits(self) -> Traits:
        return self.behaviours | self.defects


@dataclass
class Transcript:
    """Each step has the reply of its index. After a death, the steps that are left have none."""

    subject: str
    given: Given
    terms: Terms = field(default_factory=Terms)
    offers: frozenset[str] = frozenset()
    real_time: bool = False
    steps: list[Step] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    first: State | None = None  # before any step
    death: Died | None = field(default=None, compare=False)
    closing_from: int | None = None  # the first of the steps that were added to judge "in the end"
    closed: bool = False  # all of those were taken
    lags: bool = False  # the rules are those of real time, as for the model beside a live target
    recording: Recording | None = None  # what really happened, where that was in real time
    # The same steps on the model, by its defects, as far as anyone has asked.
    on_model: dict[Traits, "Transcript"] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, target: TargetInfo, scenario: Scenario, terms: Terms) -> Self:
        """Of a scenario that has yet to be played."""
        subject, steps, live = scenario.subject, list(scenario.steps), target.real_time
        return cls(subject, scenario.given, terms, target.offers[subject], live, steps, lags=live)

    @property
    def scenario(self) -> Scenario:
        """Without the closing steps."""
        return Scenario(self.subject, self.given, tuple(self.steps[: self.closing_from]))

    def head(self, length: int) -> Self:
        """As if the scenario had ended after this many steps."""
        steps, replies = self.steps[:length], self.replies[:length]
        death = self.death if len(replies) < length else None
        closed = self.closed and length >= len(self.steps)
        return replace(self, steps=steps, replies=replies, death=death, closed=closed)

    def time_after(self, index: int) -> int:
        return self.given.start + sum(step.duration() for step in self.steps[: index + 1])

    @property
    def history(self) -> History:
        """As rules read it: with no `expect`. It is one object, brought up to date here."""
        if self.recording:
            return self.recording.history
        history = self._history
        for index in range(history[-1].step + 1 if history else 0, len(self.replies)):
            step, reply = self.steps[index], self.replies[index]
            if not isinstance(step, Expect):
                arguments = step.message()
                verb = arguments.pop("verb")
                history.record(verb, arguments, reply["state"], reply.get("result"), index)
        history.closed = self.closed
        return history

    @cached_property
    def _history(self) -> History:
        terms = self.terms
        history = History(self.given.model_dump(), terms.behaviours, self.offers, terms.late)
        history.lags, history.timely = self.lags, not self.real_time
        history.show(self.first or {})
        return history

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        """A worker process sends it without what can be worked out again."""
        return type(self), tuple(getattr(self, each.name) for each in fields(self) if each.init)
