"""Puts the same cases and generated scenarios to two targets, and reports each difference once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from vcspec.cases.case import Case, Scenario
from vcspec.compare import verdicts
from vcspec.compare.causes import Cause, causes
from vcspec.compare.likeness import Evidence, likeness
from vcspec.compare.results import Comparison, Difference
from vcspec.generate.casefile import nearest_requirement
from vcspec.generate.explore import explore
from vcspec.generate.lockstep import Divergence, replies_of
from vcspec.generate.shrink import shrink
from vcspec.runner.execute import lacks
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference.profiles import PROFILES

DEFAULT_STEPS = 10_000
GENERATED = "generated scenarios"
_IDENTIFYING = 40  # generated scenarios that join the cases in telling what a side is like
_SHRUNK = 20  # unexplained differences; any more are reported as they were found


@dataclass(frozen=True)
class _Trial:
    base: Evidence
    candidate: Evidence
    case: Case | None


@dataclass(frozen=True)
class _Sighting:
    divergence: Divergence
    case: Case | None

    @property
    def source(self) -> str:
        return self.case.id if self.case else GENERATED


def compare(
    base: Target,
    candidate: Target,
    cases: Sequence[Case],
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[str], None] = lambda status: None,
) -> Comparison:
    def attempt(scenario: Scenario, case: Case | None) -> _Trial:
        sides = (
            Evidence(scenario, replies_of(side, scenario), case is None)
            for side in (base, candidate)
        )
        return _Trial(next(sides), next(sides), case)

    trials, not_compared = [], Counter[str]()
    for case in cases:
        on_progress(case.id)
        if reason := _obstacle(case.scenario, base, candidate):
            not_compared[reason] += 1
        else:
            trials.append(attempt(case.scenario, case))
    case_count = len(trials)
    for scenario in _generated(base, candidate, seed, steps):
        on_progress(f"generated scenario {len(trials) - case_count + 1}")
        trials.append(attempt(scenario, None))

    on_progress("finding the causes")
    sample = trials[: case_count + _IDENTIFYING] if case_count else trials
    explainer = _Explainer(
        _party(base, [trial.base for trial in sample]),
        _party(candidate, [trial.candidate for trial in sample]),
        attempt,
    )
    return Comparison(
        vcspec_version=version("vcspec"),
        base=explainer.base.side(),
        candidate=explainer.candidate.side(),
        seed=seed,
        cases=case_count,
        generated_steps=sum(len(trial.base.replies) for trial in trials[case_count:]),
        not_compared=dict(not_compared.most_common()),
        differences=list(explainer.differences(trials)),
        problems=[] if trials else ["the two targets have nothing in common to compare"],
    )


def _obstacle(scenario: Scenario, base: Target, candidate: Target) -> str | None:
    for name, side in (("base", base), ("candidate", candidate)):
        if reason := lacks(side.info, scenario):
            return reason.replace("the target", f"the {name}")
    return None


def _generated(base: Target, candidate: Target, seed: int, steps: int) -> Iterator[Scenario]:
    theirs = candidate.info.offers
    shared = {
        subject: made & theirs[subject]
        for subject, made in base.info.offers.items()
        if subject in theirs
    }
    # Any model will do to keep the steps valid; one like the base keeps most of them to the point.
    guide = PROFILES.get(base.info.profile or "", PROFILES["volcano"])
    return (lockstep.scenario for lockstep in explore(shared, guide.traits, seed, steps))


def _party(target: Target, evidence: list[Evidence]) -> verdicts.Party:
    return verdicts.Party(target.info, likeness(evidence, target.info.profile, target.info.offers))


@dataclass
class _Explainer:
    base: verdicts.Party
    candidate: verdicts.Party
    attempt: Callable[[Scenario, Case | None], _Trial]

    def differences(self, trials: list[_Trial]) -> Iterator[Difference]:
        sightings: dict[Cause, list[_Sighting]] = defaultdict(list)
        for trial in trials:
            for cause, divergence in self._causes(trial).items():
                sightings[cause].append(_Sighting(divergence, trial.case))
        yield from self._unexplained(sightings.pop(None, []))
        for trait, seen in sightings.items():
            assert trait
            first = min(
                seen, key=lambda sighting: (not sighting.case, len(sighting.divergence.found))
            )
            minimal = self._shrink(first, trait)
            yield verdicts.explained(trait, minimal, first.source, self.base, self.candidate)
        yield from verdicts.lost_offers(self.base, self.candidate)

    def _causes(self, trial: _Trial) -> dict[Cause, Divergence]:
        if trial.base.replies == trial.candidate.replies:
            return {}
        return causes(
            trial.base, trial.candidate, self.base.likeness.traits, self.candidate.likeness.traits
        )

    def _shrink(self, sighting: _Sighting, cause: Cause) -> Divergence:
        return shrink(
            sighting.divergence,
            lambda smaller: self._causes(self.attempt(smaller, sighting.case)).get(cause),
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
            yield verdicts.unexplained(minimal, requirement, first.source, cases)


def _symptom(divergence: Divergence) -> tuple[str, ...]:
    scenario, parts = divergence.scenario, divergence.parts
    telling = "result" if "result" in parts else SUBJECTS[scenario.subject].expect.symptom(parts)
    return (scenario.subject, scenario.steps[-1].verb, telling)
