"""Why two targets answer one scenario differently."""

from collections.abc import Sequence

from vcspec.base import Reply
from vcspec.cases.case import Scenario
from vcspec.compare.likeness import Evidence
from vcspec.generate.lockstep import DIED, Divergence, differing, follow, prefix
from vcspec_reference import Trait

Traits = frozenset[Trait]
Cause = Trait | None  # None: a side does what the model with its traits does not


def causes(
    base: Evidence, candidate: Evidence, base_traits: Traits, candidate_traits: Traits
) -> dict[Cause, Divergence]:
    """Each side is held to its own model to the end, so a known difference hides no unknown one."""
    scenario = base.scenario
    runs = [
        follow(scenario, side.replies, traits, side.generated)
        for side, traits in ((base, base_traits), (candidate, candidate_traits))
    ]
    departed = min(
        (len(run.steps) - 1 for run in runs if run.divergence), default=len(scenario.steps)
    )
    # The rules of generated scenarios can end one early, and nothing is promised after that.
    valid = min((len(run.steps) for run in runs if not run.divergence), default=len(scenario.steps))
    parts = [
        set(differing(scenario.subject, step, ours, theirs))
        for step, ours, theirs in zip(
            scenario.steps[:valid], base.replies, candidate.replies, strict=False
        )
    ]
    found: dict[Cause, Divergence] = {}
    first = next((index for index, differs in enumerate(parts) if differs), None)
    if first is None:
        return found
    if first < departed:
        divergence = _up_to(first, scenario, base, candidate)
        found |= dict.fromkeys(
            _traits_behind(divergence, base_traits, candidate_traits), divergence
        )
    wrong = {part for run in runs if run.divergence for part in run.divergence.parts}
    for index in range(departed, len(parts)):
        if parts[index] & wrong or index == first:
            if DIED not in parts[index]:  # a death has a finding of its own
                found[None] = _up_to(index, scenario, base, candidate)
            break
    return found


def _up_to(index: int, scenario: Scenario, base: Evidence, candidate: Evidence) -> Divergence:
    end = index + 1
    return Divergence(prefix(scenario, end), base.replies[:end], candidate.replies[:end])


def _traits_behind(divergence: Divergence, base: Traits, candidate: Traits) -> list[Trait]:
    """None at all if one model allows both sides' answers, as in a full tie."""

    def fits(replies: Sequence[Reply], traits: Traits) -> bool:
        return not follow(divergence.scenario, replies, traits).divergence

    if fits(divergence.found, base) or fits(divergence.expected, candidate):
        return []
    # Walks from the base's traits to the candidate's, and keeps only the changes that are needed.
    needed = set(base ^ candidate)
    for trait in sorted(needed, key=list(Trait).index):
        if fits(divergence.found, base ^ (needed - {trait})):
            needed.remove(trait)
    return sorted(needed, key=list(Trait).index)
