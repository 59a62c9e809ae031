"""Which profile a target behaves like, judged by its answers alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from vcspec.base import Reply
from vcspec.cases.case import Case, Scenario
from vcspec.errors import TargetError
from vcspec.generate.explore import Offers, explore
from vcspec.generate.lockstep import follow, replies_of
from vcspec.requirements import requirements
from vcspec.runner.execute import lacks
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference.profiles import PROFILES, Kind, Profile, Trait

_SAMPLE = 25  # scenarios on which a single trait is tried first
_PROFILING_STEPS = 3000


@dataclass(frozen=True)
class Evidence:
    scenario: Scenario
    replies: Sequence[Reply]
    generated: bool
    _refuted: dict[frozenset[Trait], bool] = field(default_factory=dict, compare=False)

    def refutes(self, traits: frozenset[Trait]) -> bool:
        traits &= _bearing_on(self.scenario.subject)
        if traits not in self._refuted:
            run = follow(self.scenario, self.replies, traits, self.generated)
            self._refuted[traits] = bool(run.divergence)
        return self._refuted[traits]


@cache
def _bearing_on(subject: str) -> frozenset[Trait]:
    pages = {f"{name}.md" for name in (subject, *SUBJECTS[subject].built_on)}
    return frozenset(trait for trait in Trait if requirements()[trait.requirement].page in pages)


@dataclass(frozen=True)
class Likeness:
    profiles: list[str]  # the best fits; the evidence does not tell them apart
    traits: frozenset[Trait]  # those of the first, corrected where the evidence says so
    departures: int

    @property
    def nearest_upstream(self) -> Profile:
        upstream = [
            p for p in PROFILES.values() if not any(t.kind == Kind.VOLCANO for t in p.traits)
        ]
        return min(upstream, key=lambda profile: _distance(profile.traits, self.traits))


def _distance(one: frozenset[Trait], other: frozenset[Trait]) -> tuple[int, int]:
    return sum(trait.kind == Kind.UPSTREAM for trait in one ^ other), len(one ^ other)


def likeness_of(
    target: Target, cases: Sequence[Case], on_progress: Callable[[str], None]
) -> Likeness:
    """Of one target by itself, on the cases that it can take and on some generated scenarios."""
    info, evidence = target.info, list[Evidence]()
    scenarios = [(case.scenario, False) for case in cases if not lacks(info, case.scenario)]
    scenarios += [(s, True) for s in generated_for(info.offers, info.profile, 0, _PROFILING_STEPS)]
    for scenario, generated in scenarios:
        on_progress(f"scenario {len(evidence) + 1} of {len(scenarios)}")
        evidence.append(Evidence(scenario, replies_of(target, scenario), generated))
    if not evidence:
        raise TargetError("the target offers too little to tell what it is like")
    on_progress("finding the profile")
    return likeness(evidence, info.profile, info.offers)


def generated_for(offers: Offers, claimed: str | None, seed: int, steps: int) -> Iterator[Scenario]:
    """Any model will do to keep the steps valid; one like the target keeps most to the point."""
    guide = PROFILES.get(claimed or "", PROFILES["volcano"])
    return (lockstep.scenario for lockstep in explore(offers, guide.traits, seed, steps))


def likeness(evidence: Sequence[Evidence], claimed: str | None, offers: Offers) -> Likeness:
    """A claim decides only between profiles that fit equally well."""
    refuted: dict[str, list[Evidence]] = {}
    for name in sorted(PROFILES, key=lambda name: name != claimed):
        limit = min(map(len, refuted.values()), default=len(evidence))
        refuted[name] = _refuting(evidence, PROFILES[name].traits, limit)
    fewest = min(map(len, refuted.values()))
    best = [name for name in refuted if len(refuted[name]) == fewest]
    # A fork that has moved on is still best described from where it began.
    origin = claimed if fewest and claimed and claimed in PROFILES else best[0]
    fits = []
    for name in dict.fromkeys([origin, best[0]]):
        fits.append(_corrected(evidence, PROFILES[name].traits))
        if not fits[-1][1]:
            break
    traits, departures = min(fits, key=lambda fit: fit[1])
    for subject, made in offers.items():
        for offer, trait in SUBJECTS[subject].offer_traits.items():
            traits = traits | {trait} if offer in made else traits - {trait}
    if departures < fewest:
        best = [min(refuted, key=lambda name: len(PROFILES[name].traits ^ traits))]
    return Likeness(best, traits, departures)


def _corrected(
    evidence: Sequence[Evidence], traits: frozenset[Trait]
) -> tuple[frozenset[Trait], int]:
    """Changes one trait at a time while that fits better. With how much is still against it."""
    against = _refuting(evidence, traits, len(evidence))
    for trait in (*Trait, *Trait):  # twice, as one wrong trait can hide another
        changed = traits ^ {trait}
        sample = [item for item in against if trait in _bearing_on(item.scenario.subject)]
        if not all(item.refutes(changed) for item in sample[:_SAMPLE]):
            still = _refuting(evidence, changed, len(against))
            if len(still) < len(against):
                traits, against = changed, still
    return traits, len(against)


def _refuting(evidence: Sequence[Evidence], traits: frozenset[Trait], limit: int) -> list[Evidence]:
    """Gives up once there are more than `limit`."""
    found = []
    for item in evidence:
        if item.refutes(traits):
            found.append(item)
            if len(found) > limit:
                break
    return found
