"""Why two targets answer one scenario differently."""

from dataclasses import dataclass

from vcspec.cases.case import Case, Scenario
from vcspec.compare.likeness import Evidence
from vcspec.engine.judge.likeness import Divergence, differing, first_divergence
from vcspec.engine.lockstep import follow
from vcspec.engine.play import play
from vcspec.engine.transcript import Traits, Transcript
from vcspec.targets.base import Target
from vcspec_reference import Trait

Cause = Trait | None  # None: a side does what the model with its traits does not


@dataclass(frozen=True)
class Pair:
    """One scenario on both sides."""

    base: Evidence
    candidate: Evidence

    @classmethod
    def of(cls, base: Target, candidate: Target, scenario: Scenario, case: Case | None) -> "Pair":
        return cls(Evidence(play(base, scenario), case), Evidence(play(candidate, scenario), case))


def causes(pair: Pair, base_traits: Traits, candidate_traits: Traits) -> dict[Cause, Divergence]:
    """Each side is held to its own model to the end, so a known difference hides no unknown one."""
    base, candidate = pair.base.transcript, pair.candidate.transcript
    if base.replies == candidate.replies:
        return {}
    runs = [pair.base.followed_by(base_traits), pair.candidate.followed_by(candidate_traits)]
    departures = [run.divergence for run in runs if run.divergence]
    departed = min((each.index for each in departures), default=len(base.steps))
    # The rules of generated scenarios can end one early, and nothing is promised after that.
    valid = min([len(base.steps), *(len(r.transcript.steps) for r in runs if not r.divergence)])
    base, candidate = base.head(valid), candidate.head(valid)
    if not (first := first_divergence(base, candidate)):
        return {}
    found: dict[Cause, Divergence] = {}
    if first.index < departed:
        found |= dict.fromkeys(_traits_behind(first, base_traits, candidate_traits), first)
    elif first.death and not any(each.found.death for each in departures):
        found[None] = first  # a death that no model explains has a finding of its own
    wrong = {part for each in departures for part in each.parts}
    for index in range(departed, min(len(base.replies), len(candidate.replies))):
        if index == first.index or wrong.intersection(differing(index, base, candidate)):
            found[None] = Divergence.at(index, base, candidate)
            break
    return found


def _traits_behind(divergence: Divergence, base: Traits, candidate: Traits) -> list[Trait]:
    """None at all if one model allows both sides' answers, as in a full tie."""

    def fits(seen: Transcript, traits: Traits) -> bool:
        return not follow(seen, traits).divergence

    if fits(divergence.found, base) or fits(divergence.expected, candidate):
        return []
    # Walks from the base's traits to the candidate's, and keeps only the changes that are needed.
    needed = set(base ^ candidate)
    for trait in sorted(needed, key=list(Trait).index):
        if fits(divergence.found, base ^ (needed - {trait})):
            needed.remove(trait)
    return sorted(needed, key=list(Trait).index)
