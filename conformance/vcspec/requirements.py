"""The requirements, read from the specification in docs/spec."""

import re
from dataclasses import dataclass
from functools import cache

from vcspec.resources import SPEC

_REQUIREMENT = re.compile(r"^### (?P<id>[A-Z][A-Z0-9-]+)\n\n(?P<sentence>(?:.+\n)+)", re.MULTILINE)


@dataclass(frozen=True)
class Requirement:
    id: str
    sentence: str
    page: str


@cache
def requirements() -> dict[str, Requirement]:
    return {
        found["id"]: Requirement(found["id"], " ".join(found["sentence"].split()), page.name)
        for page in sorted(SPEC.glob("*.md"))
        for found in _REQUIREMENT.finditer(page.read_text(encoding="utf-8"))
    }
