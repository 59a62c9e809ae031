"""From a cause and its minimal scenario to a difference that can be reviewed."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from vcspec.compare.likeness import Likeness
from vcspec.compare.results import Difference, Side, Verdict
from vcspec.generate import casefile
from vcspec.generate.deaths import Death
from vcspec.generate.lockstep import DIED, Divergence
from vcspec.runner.execute import moments
from vcspec.runner.results import TargetRecord
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target, TargetInfo
from vcspec.text import printable
from vcspec_reference.profiles import PROFILES, Kind, Trait


@dataclass(frozen=True)
class Party:
    target: Target
    likeness: Likeness
    called: str | None = None  # on the command line

    @property
    def info(self) -> TargetInfo:
        return self.target.info

    @property
    def is_volcano(self) -> bool:
        claimed = self.info.profile if self.info.profile in PROFILES else None
        traits = PROFILES[claimed or self.likeness.profiles[0]].traits
        return any(trait.kind == Kind.VOLCANO for trait in traits)

    def side(self) -> Side:
        info, traits = self.info, self.likeness.traits
        called = self.called or info.name
        odd = traits ^ PROFILES[self.likeness.profiles[0]].traits
        return Side(
            target=TargetRecord.of(info),
            label=printable(f"{info.name} at {info.commit}" if info.commit else called),
            claims=info.profile,
            behaves_like=self.likeness.profiles,
            apart_from=sorted(f"{'+' if trait in traits else '-'}{trait.id}" for trait in odd),
            nearest_upstream=self.likeness.nearest_upstream.name,
            departures=self.likeness.departures,
        )


def _verdict(trait: Trait, gained: bool, base: Party, candidate: Party) -> Verdict:
    if trait.kind == Kind.DEFECT:
        return "known defect gained" if gained else "known defect fixed"
    having, lacking = (candidate, base) if gained else (base, candidate)
    if trait.kind == Kind.VOLCANO:
        return "Volcano change" if having.is_volcano and not lacking.is_volcano else "unexplained"
    between = having.likeness.nearest_upstream.traits - lacking.likeness.nearest_upstream.traits
    return "upstream change" if trait in between else "unexplained"


def _of_trait(trait: Trait, gained: bool, base: Party, candidate: Party) -> dict[str, str]:
    return {
        "id": f"{'gained' if gained else 'lost'}:{trait.id}",
        "verdict": _verdict(trait, gained, base, candidate),
        "requirement": trait.requirement,
        "summary": f"{'Only the candidate' if gained else 'Only the base'}: {trait.summary}",
    }


def explained(
    trait: Trait, divergence: Divergence, found_by: str, base: Party, candidate: Party
) -> Difference:
    gained = trait in candidate.likeness.traits
    return _with_scenario(_of_trait(trait, gained, base, candidate), divergence, found_by)


def unexplained(
    divergence: Divergence, requirement: str, found_by: str, cases: Iterable[str]
) -> Difference:
    """Its id changes with the scenario, the answers and the cases, so a waiver covers no more."""
    answers = [(m.expected, m.found) for m in casefile.mismatches(divergence)]
    content = repr((casefile.case_text(divergence, "-", "-"), answers, sorted(cases)))
    fields = {
        "id": f"unexplained:{hashlib.sha256(content.encode()).hexdigest()[:10]}",
        "verdict": "unexplained",
        "requirement": requirement,
        "summary": "No known behaviour or defect accounts for this.",
    }
    return _with_scenario(fields, divergence, found_by)


def death(role: str, found: Death) -> Difference:
    """The id is that of the scenario, since a stack has addresses in it."""
    scenario, how = found.scenario, found.died.how
    text = casefile.death_text(scenario)
    return Difference(
        id=f"{how}:{hashlib.sha256((role + text).encode()).hexdigest()[:10]}",
        verdict=how,
        requirement=SUBJECTS[scenario.subject].nearest_requirement(scenario.steps[-1].verb, [DIED]),
        summary=f"The {role} {'hangs' if how == 'hang' else 'crashes'} at the last of these steps.",
        subject=scenario.subject,
        found_by=found.found_by,
        scenario=text,
        stack=printable(found.died.stack),
    )


def missing(trait: Trait, wanted: bool, divergence: Divergence | None, found_by: str) -> Difference:
    """In its scenario, the model stands in for upstream, as the base."""
    fields = {
        "id": f"missing:{trait.id}",
        "verdict": "upstream change missing",
        "requirement": trait.requirement,
        "summary": f"Only {'upstream' if wanted else 'the candidate'}: {trait.summary}",
    }
    if divergence:
        return _with_scenario(fields, divergence, found_by)
    subject = next(name for name, each in SUBJECTS.items() if trait in each.offer_traits.values())
    return Difference.model_validate(fields | {"subject": subject, "found_by": found_by})


def _with_scenario(fields: dict[str, str], divergence: Divergence, found_by: str) -> Difference:
    scenario, mismatches = divergence.scenario, casefile.mismatches(divergence)
    title = f"The {scenario.subject} answers as the base does"
    # A side that has died has no state to draw.
    sides = ((), ()) if divergence.death else (divergence.expected, divergence.found)
    return Difference.model_validate(
        fields
        | {
            "subject": scenario.subject,
            "found_by": found_by,
            "scenario": casefile.case_text(divergence, title, fields["requirement"]),
            "given": scenario.given.model_dump(context="file", exclude_defaults=True),
            "base": [mismatch.expected for mismatch in mismatches],
            "candidate": [mismatch.found for mismatch in mismatches],
            "base_timeline": list(moments(scenario, itertools.count(1), sides[0])),
            "candidate_timeline": list(moments(scenario, itertools.count(1), sides[1])),
        }
    )


def lost_offers(base: Party, candidate: Party) -> Iterator[Difference]:
    """A candidate must not pass by offering less to compare."""
    for name, offers in base.info.offers.items():
        subject, kept = SUBJECTS[name], candidate.info.offers.get(name)
        leaves = subject.volcano_only and base.is_volcano and not candidate.is_volcano
        comparable = offers - subject.model_only - subject.cluster_only
        if subject.later_offers.isdisjoint(kept or ()):  # it was written before there were any
            comparable -= subject.later_offers
        if candidate.info.name.startswith("python:"):
            comparable -= subject.driver_only
        for offer in [name] if kept is None else sorted(comparable - kept):
            meaning = subject.features.get(offer)
            fields = {
                "id": f"lost:{name}" + ("" if kept is None else f"/{offer}"),
                "verdict": "Volcano change" if kept is None and leaves else "unexplained",
                "requirement": subject.requirement,
                "summary": f"Only the base offers {offer}{f' ({meaning})' if meaning else ''}.",
            }
            if offer in subject.offer_traits:
                fields = _of_trait(subject.offer_traits[offer], False, base, candidate)
            yield Difference.model_validate(fields | {"subject": name, "found_by": "offers"})
