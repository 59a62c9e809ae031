"""Accept files: the differences that someone has reviewed."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from vcspec import yamlfile
from vcspec.compare.results import Comparison, change_id
from vcspec.errors import InputError, suggestion
from vcspec.validation import FormatVersion, Strict, validate
from vcspec_reference.profiles import TRAITS


class Waiver(Strict):
    difference: str
    reason: Annotated[str, Field(pattern=r"\S")]


class AcceptFile(Strict):
    format: FormatVersion = 1
    accept: list[Waiver] | None


def load_waivers(path: Path) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for document in yamlfile.read(path):
        for index, waiver in enumerate(validate(AcceptFile, document, str(path)).accept or []):
            if waiver.difference in reasons:
                line = yamlfile.line_of(document, ["accept", index])
                raise InputError(f"{path}:{line}: '{waiver.difference}' is listed twice")
            reasons[waiver.difference] = waiver.reason.strip()
    return {_migrated(name): reason for name, reason in reasons.items()}


def _migrated(name: str) -> str:
    """A file that was stored with 0.1.0 may call a fix `lost:DEFECT`."""
    trait = TRAITS.get(name.removeprefix("lost:")) if name.startswith("lost:") else None
    return change_id(trait, gained=False) if trait else name


def waive(comparison: Comparison, reasons: dict[str, str]) -> None:
    """A waiver that matches nothing fails: it would lie in wait for an unseen difference.
    A race may not show in every comparison."""
    for difference in comparison.differences:
        difference.accepted = reasons.get(difference.id)
    found = {difference.id for difference in comparison.differences}
    unaccepted = [difference.id for difference in comparison.unaccepted]
    comparison.problems += [
        f"the waiver '{name}' matches no difference{suggestion(name, unaccepted)}"
        for name in reasons
        if name not in found and not name.startswith("race:")
    ]
