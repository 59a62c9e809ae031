"""Reads the catalogue: each fault, and the requirement that it breaks."""

from functools import cache
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from vcspec import yamlfile
from vcspec.validation import Strict, validate

CATALOGUE = Path(__file__).parent / "catalogue"


class Edit(Strict):
    """Replaces text that occurs once, as `ast.unparse` prints it, so that layout cannot matter."""

    within: str | None = Field(None, alias="in")  # a function or class, if `old` alone won't do
    old: str
    new: str


class Fault(Strict):
    name: str
    breaks: str
    guarantee: str  # the core requirement that it breaks, or "none" if it is only unlike the model
    reports: tuple[str, ...] = ()  # where it really happened
    profile: str = "volcano"
    edits: tuple[Edit, ...] = ()
    defect: str | None = None  # a real version has it, so the model can switch it on
    race: bool = False  # no sequence of steps shows it: it is left to `vcspec stress`

    @property
    def is_incorrect(self) -> bool:
        return self.guarantee != "none"

    @model_validator(mode="after")
    def _of_one_kind(self) -> Self:
        if [bool(self.edits), bool(self.defect), self.race].count(True) != 1:
            raise ValueError("give exactly one of edits, defect and race")
        return self


@cache
def catalogue() -> dict[str, Fault]:
    faults: dict[str, Fault] = {}
    for path in sorted(CATALOGUE.glob("*.yaml")):
        (document,) = yamlfile.read(path)
        for name, fields in document.items():
            if name in faults:
                raise ValueError(f"{path}: a second fault '{name}'")
            faults[name] = validate(Fault, {"name": name, **fields}, str(path), fields.line, name)
    return faults
