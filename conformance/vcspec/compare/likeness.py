"""Which profile a target behaves like, judged by its answers alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from vcspec.base import Reply
from vcspec.cases.case import Case, Scenario
from vcspec.errors import TargetError
from vcspec.generate.explore import Offers, explore
from vcspec.generate.lockstep import follow, replies_of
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


def likeness_of(
    target: Target, cases: Sequence[Case], on_progress: Callable[[str], None]
) -> Likeness:
    """Of one target by itself, on the cases that it can take and on some generated scenarios."""
    info, evidence = target.info, []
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
