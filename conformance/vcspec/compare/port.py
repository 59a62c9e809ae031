"""Whether a candidate has all that upstream changed between two releases."""

from collections.abc import Sequence

from vcspec.cases.case import Scenario
from vcspec.compare import verdicts
from vcspec.compare.explainer import Trial
from vcspec.compare.results import Comparison
from vcspec.compare.upstream import Upgrade
from vcspec.generate.lockstep import Divergence, follow, replies_of
from vcspec.generate.shrink import shrink
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import Kind, Trait

_OFFERED = {trait for subject in SUBJECTS.values() for trait in subject.offer_traits.values()}


def check_port(
    comparison: Comparison, upgrade: Upgrade, candidate: verdicts.Party, trials: Sequence[Trial]
) -> None:
    """A change that nothing shows is not taken on trust. Upstream's new defects may be left out."""
    comparison.upstream, comparison.unseen = str(upgrade), upgrade.unseen
    traits, changes = candidate.likeness.traits, upgrade.changes
    expected = {f"{'gained' if wanted else 'lost'}:{t.id}" for t, wanted in changes.items()}
    for difference in (each for each in comparison.differences if each.id in expected):
        difference.upstream = True
        if difference.verdict == "unexplained":
            difference.verdict = "upstream change"
    for trait, wanted in changes.items():
        if wanted and trait.kind == Kind.DEFECT:
            continue
        ported = (trait in traits) == wanted
        if trait in _OFFERED:
            if not ported:
                comparison.differences.append(verdicts.missing(trait, wanted, None, "offers"))
        elif not (shown := _showing(trait, traits, trials)):
            comparison.problems.append(
                f"nothing that was compared shows whether the change to {trait.id} is ported"
            )
        elif not ported:
            minimal = _smallest(trait, candidate, *shown)
            comparison.differences.append(verdicts.missing(trait, wanted, minimal, shown[0].source))


def _showing(
    trait: Trait, traits: frozenset[Trait], trials: Sequence[Trial]
) -> tuple[Trial, Divergence] | None:
    """A trial whose answers tell whether the candidate has the trait. Its own cases go first."""
    for trial in sorted(trials, key=lambda t: not (t.case and trait.requirement in t.case.covers)):
        side = trial.candidate
        other = follow(side.scenario, side.replies, traits ^ {trait}, side.generated).divergence
        if other and not side.refutes(traits):
            return trial, other
    return None


def _smallest(
    trait: Trait, candidate: verdicts.Party, trial: Trial, found: Divergence
) -> Divergence:
    traits, generated = candidate.likeness.traits, trial.candidate.generated

    def shows(scenario: Scenario) -> Divergence | None:
        replies = replies_of(candidate.target, scenario)
        if follow(scenario, replies, traits, generated).divergence:
            return None
        return follow(scenario, replies, traits ^ {trait}, generated).divergence

    return shrink(found, shows)
