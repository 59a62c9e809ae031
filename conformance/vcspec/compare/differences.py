"""From a cause and its minimal scenario to a difference that can be reviewed."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from vcspec.compare.likeness import Likeness
from vcspec.compare.results import Difference, Explanation, change_id
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.judge.likeness import Divergence
from vcspec.engine.transcript import Transcript
from vcspec.generate import casefile
from vcspec.runner.results import Moment, moments
from vcspec.subjects import SUBJECTS
from vcspec.text import printable
from vcspec_reference.profiles import Kind, Trait


def _explanation(trait: Trait, gained: bool, base: Likeness, candidate: Likeness) -> Explanation:
    if trait.kind == Kind.DEFECT:
        return "known defect gained" if gained else "known defect fixed"
    having, lacking = (candidate, base) if gained else (base, candidate)
    if trait.kind == Kind.VOLCANO:
        return "Volcano change" if having.is_volcano and not lacking.is_volcano else "unexplained"
    between = having.nearest_upstream.traits - lacking.nearest_upstream.traits
    return "upstream change" if trait in between else "unexplained"


def of_trait(trait: Trait, gained: bool, base: Likeness, candidate: Likeness) -> dict[str, Any]:
    return {
        "id": change_id(trait, gained),
        "verdict": _explanation(trait, gained, base, candidate),
        "requirement": trait.requirement,
        "summary": f"{'Only the candidate' if gained else 'Only the base'}: {trait.summary}",
    }


def unexplained(
    divergence: Divergence, requirement: str, found_by: str, cases: Iterable[str]
) -> Difference:
    """A symptom, whose id is all that a waiver for it would have to cover."""
    answers = [(m.expected, m.found) for m in casefile.mismatches(divergence)]
    fields = {
        "id": repr((casefile.case_text(divergence, "-", "-"), answers, sorted(cases))),
        "verdict": "unexplained",
        "requirement": requirement,
        "summary": "No known behaviour or defect accounts for this.",
    }
    return with_scenario(fields, divergence, found_by)


def death(role: str, found: Broken, found_by: str) -> Difference:
    """A symptom, whose id is its scenario, since a stack has addresses in it."""
    assert found.death
    text, how = casefile.breach_text(found), found.death.how
    return Difference(
        id=role + text,
        verdict=how,
        requirement=found.requirement,
        summary=f"The {role} {'hangs' if how == 'hang' else 'crashes'} at the last of these steps.",
        subject=found.transcript.subject,
        found_by=found_by,
        scenario=text,
        breaks=[found.requirement] if role == "candidate" else None,
        stack=printable(found.death.stack),
    )


def joined(symptoms: Iterable[Difference]) -> Iterator[Difference]:
    """One change shows in many ways, so each piece of code gets one finding: its worst and shortest
    symptom, which lists the others. Its id changes with any of them, so a waiver covers no more."""
    by_code: dict[str, list[Difference]] = {}
    for each in sorted(symptoms, key=lambda d: (not d.stack, not d.breaks, d.scenario.count("\n"))):
        by_code.setdefault(SUBJECTS[each.subject].code, []).append(each)
    for group in by_code.values():
        first, ids = group[0], " ".join(sorted({each.id for each in group}))
        first.id = f"{first.verdict}:{hashlib.sha256(ids.encode()).hexdigest()[:10]}"
        first.also = [f"{d.found_by}: {'; '.join(d.candidate) or d.summary}" for d in group[1:]]
        first.breaks = first.breaks and sorted({name for d in group for name in d.breaks or ()})
        yield first


def missing(trait: Trait, wanted: bool, divergence: Divergence | None, found_by: str) -> Difference:
    """In its scenario, the model stands in for upstream, as the base."""
    fields: dict[str, Any] = {
        "id": f"missing:{trait.id}",
        "verdict": "upstream change missing",
        "requirement": trait.requirement,
        "summary": f"Only {'upstream' if wanted else 'the candidate'}: {trait.summary}",
    }
    if divergence:
        return with_scenario(fields, divergence, found_by)
    subject = next(name for name, each in SUBJECTS.items() if trait in each.offer_traits.values())
    return Difference(**fields, subject=subject, found_by=found_by)


def with_scenario(fields: dict[str, Any], divergence: Divergence, found_by: str) -> Difference:
    scenario, mismatches = divergence.scenario, casefile.mismatches(divergence)
    title = f"The {scenario.subject} answers as the base does"

    def timeline(side: Transcript) -> list[Moment]:
        drawn = moments(side, itertools.count(1), range(len(side.steps)))
        return [] if divergence.death else list(drawn)  # one that has died has no state to draw

    return Difference(
        **fields,
        subject=scenario.subject,
        found_by=found_by,
        scenario=casefile.case_text(divergence, title, fields["requirement"]),
        given=scenario.given.model_dump(context="file", exclude_defaults=True),
        base=[mismatch.expected for mismatch in mismatches],
        candidate=[mismatch.found for mismatch in mismatches],
        base_timeline=timeline(divergence.expected),
        candidate_timeline=timeline(divergence.found),
    )


def lost_offers(base: Likeness, candidate: Likeness) -> Iterator[Difference]:
    """A candidate must not pass by offering less to compare."""
    for name, offers in base.target.info.offers.items():
        subject, kept = SUBJECTS[name], candidate.target.info.offers.get(name)
        leaves = subject.volcano_only and base.is_volcano and not candidate.is_volcano
        comparable = offers - subject.model_only - subject.cluster_only
        if candidate.target.info.is_class:
            comparable -= subject.driver_only
        for offer in [name] if kept is None else sorted(comparable - kept):
            meaning = subject.features.get(offer)
            fields: dict[str, Any] = {
                "id": f"lost:{name}" + ("" if kept is None else f"/{offer}"),
                "verdict": "Volcano change" if kept is None and leaves else "unexplained",
                "requirement": subject.requirement,
                "summary": f"Only the base offers {offer}{f' ({meaning})' if meaning else ''}.",
            }
            if offer in subject.offer_traits:
                fields = of_trait(subject.offer_traits[offer], False, base, candidate)
            yield Difference(**fields, subject=name, found_by="offers")
