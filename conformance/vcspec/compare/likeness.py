"""Which profile a target behaves like, judged by its answers alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from vcspec.base import Reply
from vcspec.cases.case import Scenario
from vcspec.generate.explore import Offers
from vcspec.generate.lockstep import follow
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import PROFILES, Kind, Profile, Trait

_SAMPLE = 25  # scenarios on which a single trait is tried first


@dataclass(frozen=True)
class Evidence:
    scenario: Scenario
    replies: Sequence[Reply]
    generated: bool

    def refutes(self, traits: frozenset[Trait]) -> bool:
        return bool(follow(self.scenario, self.replies, traits, self.generated).divergence)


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


def likeness(evidence: Sequence[Evidence], claimed: str | None, offers: Offers) -> Likeness:
    """A claim decides only between profiles that fit equally well."""
    refuted: dict[str, list[Evidence]] = {}
    for name in sorted(PROFILES, key=lambda name: name != claimed):
        limit = min(map(len, refuted.values()), default=len(evidence))
        refuted[name] = _refuting(evidence, PROFILES[name].traits, limit)
    fewest = min(map(len, refuted.values()))
    best = [name for name in refuted if len(refuted[name]) == fewest]
    traits, against = PROFILES[best[0]].traits, refuted[best[0]]
    for trait in (*Trait, *Trait):  # twice, as one wrong trait can hide another
        changed = traits ^ {trait}
        if not all(item.refutes(changed) for item in against[:_SAMPLE]):
            still = _refuting(evidence, changed, len(against))
            if len(still) < len(against):
                traits, against = changed, still
    for subject, made in offers.items():
        for offer, trait in SUBJECTS[subject].offer_traits.items():
            traits = traits | {trait} if offer in made else traits - {trait}
    return Likeness(best, traits, len(against))


def _refuting(evidence: Sequence[Evidence], traits: frozenset[Trait], limit: int) -> list[Evidence]:
    """Gives up once there are more than `limit`."""
    found = []
    for item in evidence:
        if item.refutes(traits):
            found.append(item)
            if len(found) > limit:
                break
    return found
