"""Does a listed defect account for a finding?

It does if, given the target's very steps, it makes the model show the same finding, which the sound
model does not. So a defect excuses nothing in a scenario in which it does not show.
"""

from collections.abc import Callable, Iterable
from functools import cache

from vcspec.engine.judge.expectations import Unmet
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.play import on_model
from vcspec.engine.transcript import Traits, Transcript
from vcspec.requirements import requirements
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import Trait

Finding = Unmet | Broken
Shows = Callable[[Transcript], bool]


def is_known(finding: Finding, named: Trait | None = None) -> bool:
    """Defects bear on each other, so one that is `named` for it is also tried alone."""
    return bool(_accounting_for(finding.transcript, finding.recurs_in, named))


def defect_behind(finding: Finding, named: Trait | None = None) -> Trait | None:
    return defect_that_shows(finding.transcript, finding.recurs_in, named)


def race_behind(finding: Finding, races: Iterable[Trait]) -> Trait | None:
    """The first that could have caused it. The model plays one of the ways that each can go."""
    shows = finding.could_recur_in if isinstance(finding, Unmet) else finding.recurs_in
    seen = finding.transcript
    possible = (race for race in races if _accounting_for(seen, shows, race) == {race})
    return next(possible, None) if seen.real_time else None


def defect_that_shows(seen: Transcript, shows: Shows, named: Trait | None = None) -> Trait | None:
    """One of the defects that the model needs for its transcript to show this."""
    needed = sorted(_accounting_for(seen, shows, named), key=list(Trait).index)
    for defect in needed[::-1]:
        if shows(on_model(seen, frozenset(needed) - {defect})):
            needed.remove(defect)
    return needed[0] if needed else None


def _accounting_for(seen: Transcript, shows: Shows, named: Trait | None) -> Traits:
    alone = frozenset([named] if named else [])
    for defects in (alone, seen.terms.defects & bearing_on(seen.subject)):
        if defects and shows(on_model(seen, defects)):
            return frozenset() if shows(on_model(seen, frozenset())) else defects
    return frozenset()


@cache
def bearing_on(subject: str) -> Traits:
    """The traits that can change what the subject's model does."""
    pages = {f"{name}.md" for name in (subject, SUBJECTS[subject].code)}
    return frozenset(trait for trait in Trait if requirements()[trait.requirement].page in pages)
