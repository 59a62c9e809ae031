"""From two targets' answers to their differences, each once and with a minimal scenario."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from vcspec.cases.case import Case, Scenario
from vcspec.compare import differences
from vcspec.compare.causes import Cause, Pair, causes
from vcspec.compare.likeness import Evidence, Likeness
from vcspec.compare.results import Difference
from vcspec.engine.attribute import is_known
from vcspec.engine.judge.expectations import unmet_expectations
from vcspec.engine.judge.guarantees import Broken, judge
from vcspec.engine.judge.likeness import Divergence
from vcspec.engine.play import play
from vcspec.engine.transcript import Terms, Transcript
from vcspec.generate.casefile import nearest_requirement
from vcspec.generate.shrink import shrink
from vcspec.requirements import is_guarantee
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import Kind, Trait

_SHRUNK = 20  # unexplained differences; any more are reported as they were found
_JUDGED = 5  # occurrences of one, beside the smallest, that are put to the rules

_Occurrence = tuple[Divergence, Pair]


@dataclass
class Explainer:
    base: Likeness
    candidate: Likeness

    def differences(self, pairs: list[Pair]) -> Iterator[Difference]:
        """Written cases go before generated scenarios, and short ones before long ones."""
        occurrences: dict[Cause, list[_Occurrence]] = defaultdict(list)
        for pair in pairs:
            for cause, divergence in self._causes(pair).items():
                occurrences[cause].append((divergence, pair))
        for seen in occurrences.values():
            seen.sort(key=lambda each: (not each[1].base.case, each[0].index))
        new = [*_deaths("candidate", self.candidate, (pair.candidate for pair in pairs))]
        yield from differences.joined([*new, *self._unexplained(occurrences.pop(None, []))])
        yield from differences.joined(_deaths("base", self.base, (pair.base for pair in pairs)))
        yield from (self._explained(trait, seen) for trait, seen in occurrences.items() if trait)
        yield from differences.lost_offers(self.base, self.candidate)

    def _causes(self, pair: Pair) -> dict[Cause, Divergence]:
        return causes(pair, self.base.traits, self.candidate.traits)

    def _shrink(self, occurrence: _Occurrence, cause: Cause) -> Divergence:
        (divergence, pair), targets = occurrence, (self.base.target, self.candidate.target)
        return shrink(
            divergence,
            lambda smaller: self._causes(Pair.of(*targets, smaller, pair.base.case)).get(cause),
        )

    def _explained(self, trait: Trait, seen: list[_Occurrence]) -> Difference:
        minimal, source = self._shrink(seen[0], trait), seen[0][1].base.source
        traits = self.candidate.traits
        fields = differences.of_trait(trait, trait in traits, self.base, self.candidate)
        found = differences.with_scenario(fields, minimal, source)
        if trait.kind == Kind.DEFECT and trait in traits:
            found.breaks = self._broken([minimal, *(each for each, _ in seen[:_JUDGED])]) or None
        elif trait.kind == Kind.DEFECT:
            # Mending one defect can lay bare another that it hid, and so do harm.
            worse = [
                case
                for _, pair in seen
                if (case := pair.base.case) and _passes(pair.base) and not _passes(pair.candidate)
                if all((each in traits) == wanted for each, wanted in case.when.items())
            ]
            found.fails = [case.id for case in worse]
            found.breaks = self._broken(worse[:_JUDGED]) if worse else None
        return found

    def _unexplained(self, occurrences: list[_Occurrence]) -> Iterator[Difference]:
        """Occurrences are of one symptom if the same step makes the same thing differ."""
        groups: dict[tuple[str, ...], list[_Occurrence]] = defaultdict(list)
        for occurrence in occurrences:
            groups[_symptom(occurrence[0])].append(occurrence)
        for index, group in enumerate(groups.values()):
            minimal = self._shrink(group[0], None) if index < _SHRUNK else group[0][0]
            first = group[0][1].base
            requirement = first.case.covers[0] if first.case else nearest_requirement(minimal)
            cases = [pair.base.case.id for _, pair in group if pair.base.case]
            difference = differences.unexplained(minimal, requirement, first.source, cases)
            # The smallest scenario may show only a harmless part of what is wrong.
            shown = [minimal, *(divergence for divergence, _ in group[:_JUDGED])]
            failed = (name for _, pair in group for name in _guarantees_failed(pair))
            difference.breaks = sorted({*self._broken(shown, past_defects=True), *failed})
            yield difference

    def _broken(self, shown: Iterable[Divergence | Case], past_defects: bool = False) -> list[str]:
        """The guarantees that only the candidate breaks in these scenarios."""

        def by(side: Likeness, scenario: Scenario) -> set[str]:
            seen = play(side.target, scenario, Terms.of(side.traits), closing=True)
            return {b.requirement for b in judge(seen).broken if not (past_defects and is_known(b))}

        found = ((each.scenario, by(self.candidate, each.scenario)) for each in shown)
        return sorted(
            {n for scenario, names in found if names for n in names - by(self.base, scenario)}
        )


def _passes(side: Evidence) -> bool:
    return not side.transcript.death and not unmet_expectations(side.transcript)


def _guarantees_failed(pair: Pair) -> Iterable[str]:
    """A case of one guarantee alone can show a breach that no rule judges."""
    case = pair.base.case
    if not case or case.by_rules or case.covers[1:] or _passes(pair.candidate):
        return ()
    return filter(is_guarantee, case.covers if _passes(pair.base) else ())


def _deaths(role: str, side: Likeness, evidence: Iterable[Evidence]) -> Iterator[Difference]:
    """One for each verb that it dies at, but for those that its known defects account for."""
    terms, first = Terms.of(side.traits), {}

    def new_death(seen: Transcript) -> Broken | None:
        found = judge(replace(seen, terms=terms)).broken[-1] if seen.death else None
        return found if found and not is_known(found) else None

    died = (item for item in evidence if item.transcript.death)
    for item in sorted(died, key=lambda item: len(item.transcript.replies)):
        seen = item.transcript
        key = seen.subject, seen.steps[len(seen.replies)].verb, seen.death and seen.death.how
        if key not in first and (death := new_death(seen)):
            smallest = shrink(death, lambda scenario: new_death(play(side.target, scenario)))
            first[key] = differences.death(role, smallest, item.source)
    yield from first.values()


def _symptom(divergence: Divergence) -> tuple[str, ...]:
    scenario, parts = divergence.scenario, divergence.parts
    telling = "result" if "result" in parts else SUBJECTS[scenario.subject].expect.symptom(parts)
    return (scenario.subject, scenario.steps[-1].verb, telling)
