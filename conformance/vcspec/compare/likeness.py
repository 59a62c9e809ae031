"""Which profile a target behaves like, judged by its answers alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from vcspec.cases.case import Case, Scenario
from vcspec.compare.results import Side
from vcspec.engine.attribute import bearing_on
from vcspec.engine.lockstep import Lockstep, follow
from vcspec.engine.play import play
from vcspec.engine.transcript import Traits, Transcript
from vcspec.errors import TargetError
from vcspec.generate.explore import Offers, explore
from vcspec.runner.applicability import lacks
from vcspec.runner.results import TargetRecord
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.text import printable
from vcspec_reference.profiles import PROFILES, UPSTREAM, Kind, Profile, Trait

_SAMPLE = 25  # scenarios on which a single trait is tried first
_PROFILING_STEPS = 3000


@dataclass(frozen=True)
class Evidence:
    transcript: Transcript
    case: Case | None  # or it was generated
    _refuted: dict[Traits, bool] = field(default_factory=dict, compare=False)

    @property
    def source(self) -> str:
        return self.case.id if self.case else "generated scenarios"

    def followed_by(self, traits: Traits) -> Lockstep:
        return follow(self.transcript, traits, generated=not self.case)

    def refutes(self, traits: Traits) -> bool:
        traits &= bearing_on(self.transcript.subject)
        if traits not in self._refuted:
            self._refuted[traits] = bool(self.followed_by(traits).divergence)
        return self._refuted[traits]


def showing(trait: Trait, traits: Traits, evidence: Sequence[Evidence]) -> Evidence | None:
    """What fits these traits, and would not with this one changed. Its own cases go first."""
    bearing = (item for item in evidence if trait in bearing_on(item.transcript.subject))
    ordered = sorted(bearing, key=lambda e: not (e.case and trait.requirement in e.case.covers))
    return next((e for e in ordered if e.refutes(traits ^ {trait}) and not e.refutes(traits)), None)


def is_volcano(traits: Traits) -> bool:
    return any(trait.kind == Kind.VOLCANO for trait in traits)


@dataclass(frozen=True)
class Likeness:
    """A target, with the model that its answers fit."""

    target: Target
    profiles: list[str]  # the best fits; the evidence does not tell them apart
    traits: Traits  # those of the first, corrected where the evidence says so
    departures: int
    unshown: Traits  # the defects of that profile, of which nothing told either way

    def as_near_to(self, other: "Likeness", evidence: Sequence[Evidence]) -> "Likeness":
        """A defect that nothing showed on this side is taken to be as it is on the other."""
        traits = self.traits
        for defect in (t for t in Trait if t in self.unshown & (self.traits ^ other.traits)):
            traits = traits if showing(defect, traits, evidence) else traits ^ {defect}
        return replace(self, traits=traits)

    @property
    def nearest_upstream(self) -> Profile:
        return min(UPSTREAM, key=lambda profile: _distance(profile.traits, self.traits))

    @property
    def is_volcano(self) -> bool:
        claimed = PROFILES.get(self.target.info.profile or "")
        return is_volcano((claimed or PROFILES[self.profiles[0]]).traits)

    def side(self, called: str | None) -> Side:
        info = self.target.info
        odd = (self.traits ^ PROFILES[self.profiles[0]].traits) - self.unshown
        return Side(
            target=TargetRecord.of(info),
            label=printable(
                f"{info.name} at {info.commit}" if info.commit else called or info.name
            ),
            claims=info.profile,
            behaves_like=self.profiles,
            apart_from=sorted(f"{'+' if t in self.traits else '-'}{t.id}" for t in odd),
            unshown=sorted(defect.id for defect in self.unshown),
            nearest_upstream=self.nearest_upstream.name,
            departures=self.departures,
        )


def _distance(one: Traits, other: Traits) -> tuple[int, int]:
    return sum(trait.kind == Kind.UPSTREAM for trait in one ^ other), len(one ^ other)


def likeness_of(
    target: Target, cases: Sequence[Case], on_progress: Callable[[str], None]
) -> Likeness:
    """Of one target by itself, on the cases that it can take and on some generated scenarios."""
    info, evidence = target.info, list[Evidence]()
    scenarios: list[tuple[Scenario, Case | None]]
    scenarios = [(case.scenario, case) for case in cases if not lacks(info, case.scenario)]
    scenarios += [(s, None) for s in generated_for(info.offers, info.profile, 0, _PROFILING_STEPS)]
    for scenario, case in scenarios:
        on_progress(f"scenario {len(evidence) + 1} of {len(scenarios)}")
        evidence.append(Evidence(play(target, scenario), case))
    if not evidence:
        raise TargetError("the target offers too little to tell what it is like")
    on_progress("finding the profile")
    return likeness(evidence, target)


def generated_for(offers: Offers, claimed: str | None, seed: int, steps: int) -> Iterator[Scenario]:
    """Any model will do to keep the steps valid; one like the target keeps most to the point."""
    guide = PROFILES.get(claimed or "", PROFILES["volcano"])
    return (transcript.scenario for transcript in explore(offers, guide.traits, seed, steps))


def likeness(evidence: Sequence[Evidence], target: Target) -> Likeness:
    """A claim decides only between profiles that fit equally well."""
    claimed, offers = target.info.profile, target.info.offers
    refuted: dict[str, list[Evidence]] = {}
    # A fork of Volcano is one still, whichever upstream queue it has taken.
    beyond_upstream = any(SUBJECTS[subject].volcano_only for subject in offers)
    forks = [name for name in PROFILES if is_volcano(PROFILES[name].traits)]
    names = forks if beyond_upstream and claimed in forks else list(PROFILES)
    for name in sorted(names, key=lambda name: name != claimed):
        limit = min(map(len, refuted.values()), default=len(evidence))
        refuted[name] = _refuting(evidence, PROFILES[name].traits, limit)
    fewest = min(map(len, refuted.values()))
    best = [name for name in refuted if len(refuted[name]) == fewest]
    # A fork that has moved on is still best described from where it began.
    origin = PROFILES[claimed if fewest and claimed and claimed in PROFILES else best[0]]
    fits = []
    # Two defects that spoil the same scenarios cannot be taken away one at a time.
    for start in dict.fromkeys([origin, PROFILES[best[0]], origin.without_defects()]):
        fits.append(_corrected(evidence, start.traits))
        if not fits[-1][1]:
            break
    traits, departures = min(fits, key=lambda fit: fit[1])
    for subject, made in offers.items():
        for offer, trait in SUBJECTS[subject].offer_traits.items():
            traits = traits | {trait} if offer in made else traits - {trait}
    if fewest:
        family = [name for name in names if (name in forks) == is_volcano(traits)]
        best = [min(family or names, key=lambda name: len(PROFILES[name].traits ^ traits))]
    defects = (t for t in traits | PROFILES[best[0]].traits if t.kind == Kind.DEFECT)
    unshown = frozenset(defect for defect in defects if not showing(defect, traits, evidence))
    return Likeness(target, best, traits, departures, unshown)


def _corrected(evidence: Sequence[Evidence], traits: Traits) -> tuple[Traits, int]:
    """Changes one trait at a time while that fits better. With how much is still against it."""
    against = _refuting(evidence, traits, len(evidence))
    for trait in (*Trait, *Trait):  # twice, as one wrong trait can hide another
        changed = traits ^ {trait}
        sample = [item for item in against if trait in bearing_on(item.transcript.subject)]
        if not all(item.refutes(changed) for item in sample[:_SAMPLE]):
            still = _refuting(evidence, changed, len(against))
            if len(still) < len(against):
                traits, against = changed, still
    return traits, len(against)


def _refuting(evidence: Sequence[Evidence], traits: Traits, limit: int) -> list[Evidence]:
    """Gives up once there are more than `limit`."""
    return list(islice((item for item in evidence if item.refutes(traits)), limit + 1))
