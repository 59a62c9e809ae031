"""From what was found and what was exercised to a verdict, which says no more than was checked."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from vcspec.engine.transcript import Traits
from vcspec.engine.withheld import withheld
from vcspec.requirements import requirements
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetInfo

Verdict = Literal["conforms", "no new failures", "partial", "does not conform", "could not be run"]


@dataclass(frozen=True, kw_only=True)
class Standing:
    failed: bool = False  # in a new way, or its list is stale, or nothing was checked
    broke_off: bool = False
    partial: bool = False
    reserved: bool = False  # there are known failures, or something was left unchecked

    @property
    def verdict(self) -> Verdict:
        if self.failed:
            return "does not conform"
        if self.broke_off:
            return "could not be run"
        return "partial" if self.partial else "no new failures" if self.reserved else "conforms"


def exit_status(verdict: Verdict, allow_partial: bool = False) -> int:
    statuses = {"does not conform": 1, "partial": int(not allow_partial), "could not be run": 3}
    return statuses.get(verdict, 0)


class BrokenGuarantee(BaseModel):
    requirement: str
    new: bool
    defects: list[str]  # the known ones that break it

    @classmethod
    def gather(cls, found: Iterable[tuple[str, str | None]]) -> list["BrokenGuarantee"]:
        """From each requirement with its known defect, if it has one. The new ones come first."""
        causes: dict[str, set[str | None]] = {}
        for requirement, defect in found:
            causes.setdefault(requirement, set()).add(defect)
        broken = (
            cls(requirement=name, new=None in defects, defects=sorted(filter(None, defects)))
            for name in requirements()
            if (defects := causes.get(name))
        )
        return sorted(broken, key=lambda guarantee: not guarantee.new)


class SubjectResult(BaseModel):
    subject: str
    core: Verdict | Literal["untested"]  # the last is in reports that 0.1.0 stored
    exact: Verdict | Literal["untested"] | None  # not judged at the core level
    covered: list[str]  # the core requirements that the run exercised
    not_covered: list[str]
    missing: dict[str, list[str]]  # what makes it partial: by requirement, the offers that it needs
    how_to_supply: dict[str, str]  # by offer


def assess(
    subject: str,
    target: TargetInfo,
    behaviours: Traits,
    exercised: Set[str],
    core: Standing,
    exact: Standing | None,
    whole: bool,
    kept_out_by: frozenset[str] = frozenset(),
) -> SubjectResult:
    """`whole` says that all was tried that could be, unless the lack of some offers kept it out."""
    page = f"{subject}.md"
    guarantees = [r.id for r in requirements().values() if r.level == "core" and r.page == page]
    lacking: dict[str, frozenset[str]] = {}
    if not target.real_time:  # a cluster withholds nothing: there is only so much that it can show
        settled = exercised if whole and not core.broke_off else set(guarantees)
        lacking = withheld(subject, target.offers[subject], behaviours, settled)
    if kept_out_by:
        lacking = {name: lacking.get(name, frozenset()) | kept_out_by for name in guarantees}
    unchecked = [name for name in guarantees if name not in exercised or name in lacking]
    missing = lacking if whole else {}

    def verdict(standing: Standing) -> Verdict:
        reserved = standing.reserved or bool(unchecked) or not whole or target.real_time
        return replace(standing, partial=bool(missing), reserved=reserved).verdict

    return SubjectResult(
        subject=subject,
        core=verdict(core),
        exact=verdict(exact) if exact else None,
        covered=[name for name in guarantees if name not in unchecked],
        not_covered=unchecked,
        missing={requirement: sorted(offers) for requirement, offers in missing.items()},
        how_to_supply={
            offer: _how_to_supply(subject, offer, target)
            for offer in sorted(frozenset().union(*missing.values()))
        },
    )


def _how_to_supply(name: str, offer: str, target: TargetInfo) -> str:
    subject = SUBJECTS[name]
    if not target.is_class:
        meaning = subject.features.get(offer)
        return f"offer it in the hello{f', if {meaning}' if meaning else ', and take that verb'}"
    if method := subject.adapter.optional_methods.get(offer):
        return f"give the class the method {method}, and leave it out of `unsupported`"
    return "take it out of the class's `unsupported`"
