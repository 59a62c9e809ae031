"""Generated scenarios that follow the target's own answers, and are judged by the rules alone."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from vcspec.base import Draw, Expect, Given, Moves, Step
from vcspec.cases.case import Scenario
from vcspec.errors import Died
from vcspec.generate.deaths import Death
from vcspec.generate.explore import proposals
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.defects import Defects, Suspects
from vcspec.targets.recording import Recorder, recording
from vcspec_reference.profiles import Profile, Trait
from vcspec_reference.rules.rule import Rule


@dataclass(frozen=True)
class Broken:
    """A scenario that breaks a requirement at its last step, or in the closing steps after it."""

    scenario: Scenario
    requirement: str
    why: str
    closing: Sequence[Step]
    also: Sequence[str]  # the other requirements that the same step breaks


def broken_in(recorder: Recorder, defects: Defects, as_modelled: bool = False) -> list[Broken]:
    """The earliest first, without those that the defects account for.

    `as_modelled` says that the model with all these defects is known to have the same history.
    """
    own, every = sum(not moment.closing for moment in recorder.history), recorder.breaches()
    suspects = Suspects(recorder, defects, {defects: every} if as_modelled else {})
    breaches = {r: b for r, b in every.items() if not suspects.account_for(r, b)}
    return [
        Broken(
            replace(recorder.scenario, steps=tuple(recorder.steps[: min(end, own)])),
            requirement,
            breach.why,
            recorder.steps[own:end],
            [r for r, b in breaches.items() if r != requirement and b.moment is breach.moment],
        )
        for requirement, breach in breaches.items()
        for end in [breach.moment.index + 1]
    ]


def moves_of(subject: str) -> type[Moves]:
    return SUBJECTS[subject].core_moves or SUBJECTS[subject].moves


@dataclass
class Walk:
    """One scenario on the target."""

    recorder: Recorder
    steps: int = 0
    reached: Counter[str] = field(default_factory=Counter)
    death: Death | None = None

    def __post_init__(self) -> None:
        scenario = self.recorder.scenario
        self.moves = moves_of(scenario.subject)(scenario.given, self.recorder.look()["state"])
        self.moves.history = self.recorder.history

    def take(self, step: Step) -> bool:
        """False, with nothing done, for a step outside the contract."""
        if not self.moves.allows(step):
            return False
        self.reached.update(self.moves.follow(step, self.recorder.take(step)))
        self.steps += not isinstance(step, Expect)
        return True


@dataclass(frozen=True)
class Search:
    target: Target
    traits: frozenset[Trait]  # the profile's behaviours
    defects: Defects
    late: int

    @classmethod
    def of(cls, target: Target, profile: Profile, late: int) -> "Search":
        """It goes past the defects among the profile's traits, and no others."""
        sound = profile.without_defects().traits
        return cls(target, sound, profile.traits - sound, late)

    @property
    def all_traits(self) -> frozenset[Trait]:
        return self.traits | self.defects

    def offers(self, subject: str) -> frozenset[str]:
        made = self.target.info.offers.get(subject, frozenset())
        return made & SUBJECTS[subject].offers_with(self.traits)

    def make_up(self, subject: str, offers: frozenset[str], draw: Draw, most: int) -> Walk:
        def go(walk: Walk) -> None:
            for _ in proposals(walk.moves, offers, draw, walk.take):
                if walk.steps == min(walk.moves.length, most):
                    return

        return self._walk(subject, moves_of(subject).setting(draw, offers), go)

    def retrace(self, scenario: Scenario, exact_rules: Sequence[Rule] = ()) -> Walk:
        """Up to the first step that is outside the contract, given the target's answers."""
        walk = self._walk(
            scenario.subject, scenario.given, lambda w: all(map(w.take, scenario.steps))
        )
        walk.recorder.exact_rules = exact_rules
        return walk

    def breaks(self, scenario: Scenario, requirement: str) -> Broken | None:
        exact = [r for r in SUBJECTS[scenario.subject].exact_rules if r.requirement == requirement]
        found = broken_in(self.retrace(scenario, exact).recorder, self.defects)
        return next((b for b in found if b.requirement == requirement and b.scenario.steps), None)

    def _walk(self, subject: str, given: Given, go: Callable[[Walk], object]) -> Walk:
        with recording(
            self.target, Scenario(subject, given, ()), self.traits, self.late
        ) as recorder:
            walk = Walk(recorder)
            try:
                go(walk)
                recorder.close()
            except Died as died:
                steps = (*recorder.steps, recorder.latest)
                walk.death = Death(replace(recorder.scenario, steps=steps), died)
        return walk
