"""From two targets' answers to their differences, each once and with a minimal scenario."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from vcspec.cases.case import Case, Scenario
from vcspec.compare import verdicts
from vcspec.compare.causes import Cause, causes
from vcspec.compare.likeness import Evidence
from vcspec.compare.results import Difference
from vcspec.errors import Died
from vcspec.generate.casefile import nearest_requirement
from vcspec.generate.deaths import death_in, is_known, smallest
from vcspec.generate.guarantees import broken_in
from vcspec.generate.lockstep import Divergence, replies_of
from vcspec.generate.shrink import shrink
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.recording import replay
from vcspec_reference.profiles import Profile

GENERATED = "generated scenarios"
_SHRUNK = 20  # unexplained differences; any more are reported as they were found
_JUDGED = 5  # sightings of one, beside the smallest, that are put to the rules


@dataclass(frozen=True)
class Trial:
    base: Evidence
    candidate: Evidence
    case: Case | None

    @property
    def source(self) -> str:
        return self.case.id if self.case else GENERATED


def attempt(base: Target, candidate: Target, scenario: Scenario, case: Case | None) -> Trial:
    sides = (Evidence(scenario, replies_of(t, scenario), case is None) for t in (base, candidate))
    return Trial(next(sides), next(sides), case)


@dataclass(frozen=True)
class _Sighting:
    divergence: Divergence
    case: Case | None
    source: str


@dataclass
class Explainer:
    base: verdicts.Party
    candidate: verdicts.Party

    def differences(self, trials: list[Trial]) -> Iterator[Difference]:
        sightings: dict[Cause, list[_Sighting]] = defaultdict(list)
        for trial in trials:
            for cause, divergence in self._causes(trial).items():
                sightings[cause].append(_Sighting(divergence, trial.case, trial.source))
        yield from _deaths("candidate", self.candidate, [(t.candidate, t) for t in trials])
        yield from _deaths("base", self.base, [(t.base, t) for t in trials])
        yield from self._unexplained(sightings.pop(None, []))
        for trait, seen in sightings.items():
            assert trait
            first = min(
                seen, key=lambda sighting: (not sighting.case, len(sighting.divergence.found))
            )
            minimal = self._shrink(first, trait)
            found = verdicts.explained(trait, minimal, first.source, self.base, self.candidate)
            if found.verdict == "known defect fixed" and (worse := self._worsened(seen, trials)):
                found.fails = [case.id for case in worse]
                broken = (self._broken(case.scenario, excusing=False) for case in worse[:_JUDGED])
                found.breaks = sorted(set().union(*broken))
            yield found
        yield from verdicts.lost_offers(self.base, self.candidate)

    def _worsened(self, sightings: list[_Sighting], trials: list[Trial]) -> list[Case]:
        """Mending one defect can lay bare another that it hid, and so do harm."""
        sighted = {sighting.source for sighting in sightings}
        traits = self.candidate.likeness.traits
        return [
            case
            for trial in trials
            if (case := trial.case) and case.id in sighted
            if all((trait in traits) == wanted for trait, wanted in case.when.items())
            if _meets(trial.base) and not _meets(trial.candidate)
        ]

    def _causes(self, trial: Trial) -> dict[Cause, Divergence]:
        if trial.base.replies == trial.candidate.replies:
            return {}
        return causes(
            trial.base, trial.candidate, self.base.likeness.traits, self.candidate.likeness.traits
        )

    def _shrink(self, sighting: _Sighting, cause: Cause) -> Divergence:
        targets = self.base.target, self.candidate.target
        return shrink(
            sighting.divergence,
            lambda smaller: self._causes(attempt(*targets, smaller, sighting.case)).get(cause),
        )

    def _unexplained(self, sightings: list[_Sighting]) -> Iterator[Difference]:
        """Sightings are of one difference if the same step makes the same thing differ."""
        groups: dict[tuple[str, ...], list[_Sighting]] = defaultdict(list)
        for sighting in sorted(sightings, key=lambda s: (not s.case, len(s.divergence.found))):
            groups[_symptom(sighting.divergence)].append(sighting)
        merged: dict[tuple[str, ...], tuple[Divergence, list[_Sighting]]] = {}
        for index, group in enumerate(groups.values()):
            minimal = self._shrink(group[0], None) if index < _SHRUNK else group[0].divergence
            merged.setdefault(_symptom(minimal), (minimal, []))[1].extend(group)
        for minimal, group in merged.values():
            first = group[0]
            requirement = first.case.covers[0] if first.case else nearest_requirement(minimal)
            cases = [sighting.case.id for sighting in group if sighting.case]
            difference = verdicts.unexplained(minimal, requirement, first.source, cases)
            # The smallest scenario may show only a harmless part of what is wrong.
            shown = [minimal, *(sighting.divergence for sighting in group[:_JUDGED])]
            broken = {name for divergence in shown for name in self._broken(divergence.scenario)}
            difference.breaks = sorted(broken)
            yield difference

    def _broken(self, scenario: Scenario, excusing: bool = True) -> set[str]:
        """The guarantees that only the candidate breaks. With `excusing`, not by known defects."""

        def by(party: verdicts.Party) -> set[str]:
            sound = Profile("", party.likeness.traits).without_defects().traits
            recorder = replay(party.target, scenario, sound)
            defects = party.likeness.traits - sound if excusing else frozenset()
            return {broken.requirement for broken in broken_in(recorder, defects)}

        try:
            return (broken := by(self.candidate)) and broken - by(self.base)
        except Died:
            return set()  # in the closing steps, which are no part of the difference


def _meets(side: Evidence) -> bool:
    pairs = zip(side.scenario.steps, side.replies, strict=True)
    return not any("died" in reply or any(step.mismatches(reply)) for step, reply in pairs)


def _deaths(
    role: str, party: verdicts.Party, sides: list[tuple[Evidence, Trial]]
) -> Iterator[Difference]:
    """One for each verb that it dies at, but for those that its known defects account for."""
    traits, first = party.likeness.traits, {}
    found = (death_in(side.scenario, side.replies, trial.source) for side, trial in sides)
    for death in sorted(filter(None, found), key=lambda death: len(death.scenario.steps)):
        key = death.scenario.subject, death.scenario.steps[-1].verb, death.died.how
        if key not in first and not is_known(death, traits):
            first[key] = verdicts.death(role, smallest(death, party.target, traits))
    yield from {difference.id: difference for difference in first.values()}.values()


def _symptom(divergence: Divergence) -> tuple[str, ...]:
    scenario, parts = divergence.scenario, divergence.parts
    telling = "result" if "result" in parts else SUBJECTS[scenario.subject].expect.symptom(parts)
    return (scenario.subject, scenario.steps[-1].verb, telling)
