"""Known failures. They still run; one that passes, or no longer runs, fails the run."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field

from vcspec import yamlfile
from vcspec.cases.case import Case
from vcspec.engine.attribute import Finding, defect_behind, defect_that_shows, is_known, race_behind
from vcspec.engine.judge.expectations import Unmet, unmet_expectations
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.transcript import Terms, Traits, Transcript
from vcspec.errors import InputError
from vcspec.resources import FIXTURES
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import DefectName, profile_file
from vcspec.validation import FormatVersion, Strict, validate
from vcspec_reference.profiles import TRAITS, Kind, Trait


class KnownFailure(Strict):
    case: str
    """The id of the case."""

    defect: Annotated[str, Field(min_length=1)]
    """The name of the defect, or any words that say why it fails."""

    step: Annotated[int, Field(ge=1)] | None = None
    """The step at which it fails. A failure at any other is a new one."""

    found: Annotated[list[str], Field(min_length=1)] | None = None
    """What is found there, in the words of the report. Anything else is a new failure."""

    racy: bool = False
    """A race in the target decides whether the defect shows, so it may pass as well."""

    @property
    def trait(self) -> Trait | None:
        """The defect, if the model can play it."""
        trait = TRAITS.get(self.defect)
        return trait if trait and trait.kind == Kind.DEFECT else None


class KnownFailureFile(Strict):
    format: FormatVersion = 1
    known_failures: list[KnownFailure] | None

    races: list[DefectName] = Field(default=[])
    """Defects that any case may meet on a live target, now and then."""

    made_with: dict[str, str] = Field(default={})
    """Values of `--set`. Where one is set otherwise, each entry may pass as well."""


def shipped_list(name: str) -> Path | None:
    return {path.stem: path for path in (FIXTURES / "known-failures").glob("*.yaml")}.get(name)


@dataclass(frozen=True)
class KnownFailures:
    """All that is known to be wrong with a target: its list, and its profile file's defects."""

    entries: Mapping[str, KnownFailure] = field(default_factory=dict)
    of_profile: Traits = frozenset()
    races: tuple[Trait, ...] = ()

    @classmethod
    def read(cls, path: Path, settings: Mapping[str, Sequence[str]] = {}) -> Self:
        known: dict[str, KnownFailure] = {}
        races: list[Trait] = []
        for document in yamlfile.read(path):
            file = validate(KnownFailureFile, document, str(path))
            races += [TRAITS[name] for name in file.races]
            given = ((v, made) for n, made in file.made_with.items() for v in settings.get(n, ()))
            another = any(each.removeprefix("v") != made for each, made in given)
            for index, entry in enumerate(file.known_failures or []):
                if entry.case in known:
                    line = yamlfile.line_of(document, ["known_failures", index])
                    raise InputError(f"{path}:{line}: '{entry.case}' is listed twice")
                known[entry.case] = entry.model_copy(update={"racy": entry.racy or another})
        return cls(known, races=tuple(races))

    @classmethod
    def of(cls, spec: TargetSpec, path: Path | None = None) -> Self:
        """`path` takes the place of the list that is shipped for the target, or for a setting."""
        settings = (f"{spec.name}-{n}-{v}" for n, values in spec.settings.items() for v in values)
        shipped = next(filter(None, map(shipped_list, [*settings, spec.name])), None)
        file, listed = profile_file(spec.profile), path or shipped
        loaded = cls.read(listed, spec.settings) if listed else cls()
        # A built-in profile excuses nothing: its target's list does.
        entries, defects = loaded.entries, Terms.of(file.traits if file else frozenset()).defects
        if file and not path:
            # Known failures follow from its defects, but no model knows where real code races.
            entries = {case: e for case, e in entries.items() if e.racy and e.trait in defects}
        return cls(entries, defects, loaded.races)

    @property
    def defects(self) -> Traits:
        return self.of_profile | {entry.trait for entry in self.entries.values() if entry.trait}

    def explain(
        self, case: Case, findings: Sequence[Finding], first_exact: Unmet | None
    ) -> tuple[dict[Finding, str], str | None]:
        """The defect behind each finding that is known, and why the case's entry does not fit.

        A list must name a case whose expectations fail. For a broken rule, the defect is enough.
        """
        entry = self.entries.get(case.id)
        unlisted = (f for f in findings if isinstance(f, Broken) or (self.of_profile and not entry))
        behind = ((f, defect_behind(f, entry.trait if entry else None)) for f in unlisted)
        known = {finding: defect.id for finding, defect in behind if defect}
        rest = [finding for finding in findings if finding not in known]
        misfit = _misfit(entry, case, rest, first_exact) if entry and rest else None
        if entry and not misfit:
            return known | dict.fromkeys(rest, entry.defect), None
        raced = {finding: race.id for finding in rest if (race := race_behind(finding, self.races))}
        if entry and raced.keys() != set(rest):
            return known, f"its known failure ({entry.defect}) {misfit}"
        return raced | known, None

    def why_stale(self, case: Case, passed: Transcript) -> str | None:
        """For a case that passed at both levels, since one list serves both."""
        if entry := self.entries.get(case.id):
            stale = f"it passes, but is listed as a known failure ({entry.defect}); unlist it"
            return None if entry.racy else stale

        def fails(model: Transcript) -> bool:
            return bool(model.death or unmet_expectations(model, case.by_rules))

        if self.of_profile and (defect := defect_that_shows(passed.head(len(case.numbers)), fails)):
            return f"it passes, but the profile has {defect.id}; remove that defect"
        return None


def _misfit(
    entry: KnownFailure, case: Case, findings: list[Finding], first_exact: Unmet | None
) -> str | None:
    """An entry's own words are about the first expectation that is not met, and any broken rule."""
    unmet = [finding for finding in findings if isinstance(finding, Unmet)][:1]
    broken = [finding for finding in findings if isinstance(finding, Broken)]
    if any(finding.death for finding in broken):
        return "does not make the model crash or hang here"
    steps = [case.number_of(finding.index) for finding in unmet or broken]
    if entry.step not in (None, *steps, first_exact and case.number_of(first_exact.index)):
        return f"is at step {entry.step}, and this is step {', '.join(map(str, steps))}"
    found = [*(unmet[0].found if unmet else ()), *(finding.why for finding in broken)]
    quoted = json.dumps(found, ensure_ascii=False)
    modelled = bool(entry.trait) and all(is_known(finding, entry.trait) for finding in findings)
    if entry.found is not None and not (entry.racy and modelled):  # a race may go the model's way
        return None if set(found) <= set(entry.found) else f"is not this one, found: {quoted}"
    if entry.trait and not modelled:
        return f"shows otherwise on the model; if this is it, list it with found: {quoted}"
    if entry.racy and not entry.trait:  # it would allow any result at all
        return f"is racy, and does not say how it fails; if so, list it with found: {quoted}"
    return None
