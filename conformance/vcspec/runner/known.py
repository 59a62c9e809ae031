"""Known failures. They still run; one that passes, or no longer runs, fails the run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import Field

from vcspec import yamlfile
from vcspec.errors import InputError
from vcspec.resources import FIXTURES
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
    """A race in the target decides whether the defect shows, so a pass is no sign of a fix."""

    @property
    def trait(self) -> Trait | None:
        """The defect, if the model can play it."""
        trait = TRAITS.get(self.defect)
        return trait if trait and trait.kind == Kind.DEFECT else None


class KnownFailureFile(Strict):
    format: FormatVersion = 1
    known_failures: list[KnownFailure] | None


def shipped_list(name: str) -> Path | None:
    return {path.stem: path for path in (FIXTURES / "known-failures").glob("*.yaml")}.get(name)


def load_known_failures(path: Path) -> dict[str, KnownFailure]:
    known: dict[str, KnownFailure] = {}
    for document in yamlfile.read(path):
        entries = validate(KnownFailureFile, document, str(path)).known_failures or []
        for index, entry in enumerate(entries):
            if entry.case in known:
                line = yamlfile.line_of(document, ["known_failures", index])
                raise InputError(f"{path}:{line}: '{entry.case}' is listed twice")
            known[entry.case] = entry
    return known


def named_defects(known: Mapping[str, KnownFailure]) -> frozenset[Trait]:
    return frozenset(entry.trait for entry in known.values() if entry.trait)
