"""Whether a candidate has all that upstream changed between two releases."""

from collections.abc import Sequence

from vcspec import yamlfile
from vcspec.cases.case import Scenario
from vcspec.compare import differences
from vcspec.compare.likeness import Evidence, Likeness, showing
from vcspec.compare.results import Comparison, change_id
from vcspec.engine.judge.likeness import Divergence
from vcspec.engine.play import play
from vcspec.errors import InputError
from vcspec.generate.shrink import shrink
from vcspec.resources import FIXTURES
from vcspec.subjects import SUBJECTS
from vcspec_reference.profiles import PROFILES, UPSTREAM, Kind, Trait

_OFFERED = {trait for subject in SUBJECTS.values() for trait in subject.offer_traits.values()}
_PREFIX = "kubernetes-"
RELEASES = [profile.name.removeprefix(_PREFIX) for profile in UPSTREAM]


class Upgrade:
    def __init__(self, text: str) -> None:
        start, _, end = text.partition("..")
        if not {start, end} <= set(RELEASES) or RELEASES.index(start) >= RELEASES.index(end):
            raise InputError(
                f"--upstream {text}: write OLDER..NEWER, with two of {', '.join(RELEASES)}"
            )
        self.releases = text
        older, newer = PROFILES[_PREFIX + start].traits, PROFILES[_PREFIX + end].traits
        # Each trait that came or went, and whether the newer release has it.
        self.changes = {trait: trait in newer for trait in Trait if trait in older ^ newer}
        taken = RELEASES[RELEASES.index(start) + 1 : RELEASES.index(end) + 1]
        (unseen,) = yamlfile.read(FIXTURES / "unseen-changes.yaml")
        self.unseen = [f"{release}: {change}" for release in taken for change in unseen[release]]


def check_port(
    comparison: Comparison,
    upgrade: Upgrade,
    candidate: Likeness,
    seen: Sequence[Evidence],
) -> None:
    """A change that nothing shows is not taken on trust. Upstream's new defects may be left out."""
    comparison.upstream, comparison.unseen = upgrade.releases, upgrade.unseen
    traits, changes = candidate.traits, upgrade.changes
    expected = {change_id(trait, wanted) for trait, wanted in changes.items()}
    for difference in (each for each in comparison.differences if each.id in expected):
        difference.upstream = True
        if difference.verdict == "unexplained":
            difference.verdict = "upstream change"
    for trait, wanted in changes.items():
        if wanted and trait.kind == Kind.DEFECT:
            continue
        ported = (trait in traits) == wanted
        if trait in _OFFERED:
            if not ported:
                comparison.differences.append(differences.missing(trait, wanted, None, "offers"))
        elif not (shown := showing(trait, traits, seen)):
            comparison.problems.append(
                f"nothing that was compared shows whether the change to {trait.id} is ported"
            )
        elif not ported:
            minimal = _smallest(trait, candidate, shown)
            comparison.differences.append(differences.missing(trait, wanted, minimal, shown.source))


def _smallest(trait: Trait, candidate: Likeness, shown: Evidence) -> Divergence:
    traits = candidate.traits

    def shows(scenario: Scenario) -> Divergence | None:
        seen = Evidence(play(candidate.target, scenario), shown.case)
        return None if seen.refutes(traits) else seen.followed_by(traits ^ {trait}).divergence

    found = shown.followed_by(traits ^ {trait}).divergence
    assert found
    return shrink(found, shows)
