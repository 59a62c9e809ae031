"""What one case shows at each of the two levels."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import BaseModel

from vcspec.requirements import requirements

Verdict = Literal["passed", "failed", "known"]


class BrokenRule(BaseModel):
    requirement: str
    why: str
    step: int  # in the file; the last one, if it showed only in the closing steps
    time_ms: int
    closing: list[Any] = []  # the closing steps up to it, as a case would have them
    defect: str | None = None  # the target's listed defect that accounts for it


class Levels(BaseModel):
    core: Verdict | None  # None if neither rules nor expectations could judge it there
    exact: Verdict | None = None  # it includes core, and is not judged at `--level core`
    rules_checked: bool = True  # false on a target in real time
    expectations_bind: bool = (
        True  # at the core level; if not, only the rules judged the case there
    )
    breaches: list[BrokenRule] = []  # the first of each broken requirement, the earliest first


def binds_at_core(covers: Iterable[str]) -> bool:
    """Whether a case's expectations do: if it covers an id of the user's own, or only core ones."""
    levels = {requirements()[name].level if name in requirements() else None for name in covers}
    return None in levels or "exact" not in levels
