"""Whether a defect that is listed for a target accounts for what it did wrong."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from vcspec.errors import Died
from vcspec.targets.recording import Recorder
from vcspec.targets.reference import Model
from vcspec_reference import Trait
from vcspec_reference.rules.history import History
from vcspec_reference.rules.rule import Breach

Defects = frozenset[Trait]


def blame(defects: Defects, shows: Callable[[Defects], bool]) -> Trait | None:
    """One of those that the model takes to show something, if it shows it with them all."""
    if not defects or not shows(defects):
        return None
    needed = [trait for trait in Trait if trait in defects]
    for defect in needed[::-1]:
        if shows(frozenset(needed) - {defect}):
            needed.remove(defect)
    return needed[0] if needed else None


@dataclass
class Suspects:
    """A defect accounts for a breach if, given the target's very steps, it makes the model break
    that requirement there too. So it excuses nothing in a scenario in which it does not show."""

    recorded: Recorder
    defects: Defects
    on_model: dict[Defects, dict[str, Breach]] = field(default_factory=dict)

    def account_for(self, requirement: str, breach: Breach) -> bool:
        shows = bool(self.defects) and self._shows(self.defects, requirement, breach)
        return shows and not self._shows(frozenset(), requirement, breach)

    def blamed_for(self, requirement: str, breach: Breach) -> Trait | None:
        return blame(self.defects, lambda chosen: self._shows(chosen, requirement, breach))

    def _shows(self, defects: Defects, requirement: str, breach: Breach) -> bool:
        """The model acts at once, so the target's breach may follow it by the allowed lateness."""
        if defects not in self.on_model:
            self.on_model[defects] = _breaches_of_model(self.recorded, defects)
        modelled, history = self.on_model[defects].get(requirement), self.recorded.history
        if not modelled or modelled.moment.index > breach.moment.index:
            return False
        began = history[max(breach.moment.index - 1, 0)].time
        return began <= modelled.moment.time + history.late


def _breaches_of_model(recorded: Recorder, defects: Defects) -> dict[str, Breach]:
    scenario, theirs = recorded.scenario, recorded.history
    history = History(theirs.given, theirs.traits, theirs.offers, theirs.late, theirs.closed)
    model = Model(
        scenario.subject,
        scenario.given,
        theirs.traits | defects,
        peek=lambda: recorded.replies[: len(history) + 1],
    )
    recorder = Recorder(scenario, history, model, recorded.exact_rules)
    with suppress(Died):  # it then accounts for nothing that came later
        for step, moment in zip(recorded.steps, theirs, strict=True):
            recorder.take(step, moment.closing)
    return recorder.breaches()
