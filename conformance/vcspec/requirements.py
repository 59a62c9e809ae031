"""The requirements, read from the specification in docs/spec."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from vcspec.resources import SPEC

Level = Literal["core", "exact"]

_REQUIREMENT = re.compile(
    r"^### (?P<id>[A-Z][A-Z0-9-]+)\n\n(?:\*\*.+\*\*\n\n)?(?P<sentence>(?:.+\n)+)"
    r"(?:\nLevel: (?P<level>core|exact)$)?(?:[^#]*?^Why: (?P<why>(?:.+\n)+))?",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Requirement:
    id: str
    sentence: str
    page: str
    level: Level
    why: str


@cache
def requirements() -> dict[str, Requirement]:
    return {
        found.id: found
        for page in sorted(SPEC.glob("*.md"))
        for found in read_page(page.name, page.read_text(encoding="utf-8"))
    }


def is_guarantee(name: str) -> bool:
    """Whether it is a core requirement of ours."""
    return name in requirements() and requirements()[name].level == "core"


def read_page(page: str, text: str) -> Iterator[Requirement]:
    """Each has a heading, a bold title, a sentence, and then `Level: core` or `Level: exact`."""
    for found in _REQUIREMENT.finditer(text):
        if not found["level"]:
            raise ValueError(f"{page}: {found['id']} needs 'Level: core' or 'Level: exact'")
        sentence, why = (" ".join((found[part] or "").split()) for part in ("sentence", "why"))
        why = re.sub(r"\[(.+?)\]\(.+?\)", r"\1", why)  # a report has no links
        yield Requirement(found["id"], sentence, page, cast(Level, found["level"]), why)
