"""The tables of docs/versions.md and docs/defects.md, from the profiles and the cases."""

from vcspec.cases.loader import builtin_cases
from vcspec.requirements import requirements
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec_reference.profiles import PROFILES, Kind, Trait


def _having(trait: Trait) -> list[str]:
    return [name for name, profile in PROFILES.items() if trait in profile.traits]


def _row(trait: Trait, case: str, target: str) -> str:
    requirement = requirements()[trait.requirement]
    link = f"[{requirement.id}](spec/{requirement.page}#{requirement.id.lower()})"
    versions = ", ".join(name.removeprefix("kubernetes-") for name in _having(trait))
    replay = f"`vcspec run {case} --target {target}`"
    return f"| `{trait.id}` | {trait.summary} {link} | {versions} | {replay} |"


def _table(first_column: str, rows: list[str]) -> str:
    return "\n".join(
        [f"| {first_column} | What happens | In | Replay |", "|---|---|---|---|", *rows]
    )


def _showing(trait: Trait) -> str:
    if trait is Trait.VOLCANO_PHASES:  # it selects cases by what they need, not by `when`
        return next(case.id for case in builtin_cases() if "terminated" in case.id)
    return next(case.id for case in builtin_cases() if case.when.get(trait))


def behaviours() -> str:
    traits = [trait for trait in Trait if trait.kind != Kind.DEFECT]
    return _table("Behaviour", [_row(t, _showing(t), _having(t)[-1]) for t in traits])


def defects() -> str:
    rows = []
    for trait in (trait for trait in Trait if trait.kind == Kind.DEFECT and _having(trait)):
        target = _having(trait)[-1]
        listed = shipped_list(target)
        assert listed
        known = KnownFailures.read(listed).entries.values()
        rows.append(_row(trait, next(k.case for k in known if k.defect == trait.id), target))
    return _table("Defect", rows)


SECTIONS = {"behaviours": behaviours, "defects": defects}
