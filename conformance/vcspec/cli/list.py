"""vcspec list"""

from collections import Counter

import click

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.cli import console, options
from vcspec.requirements import requirements
from vcspec.runner.keywords import matching
from vcspec.targets.registry import known_targets
from vcspec.text import table
from vcspec_reference.profiles import PROFILES, Kind, Trait


@click.group("list")
def command() -> None:
    """List cases, requirements, targets or profiles.

    \b
    Examples:
      vcspec list cases queue/backoff
      vcspec list requirements | grep TTL-
    """


@command.command("cases")
@click.argument("cases", nargs=-1)
@options.keyword
def list_cases(cases: tuple[str, ...], keyword: str) -> None:
    """The id, title and requirements of each case.

    CASES are as for 'vcspec run'. Listing your own files checks them without running them.

    \b
    Examples:
      vcspec list cases my-cases/
      vcspec list cases -k 'TTL-DEADLINE and not skew'
    """
    chosen = matching(select_cases(cases), keyword)
    console.output(
        table([(case.id, f"{case.title} [{', '.join(case.covers)}]") for case in chosen])
    )


@command.command("requirements")
def list_requirements() -> None:
    """Each requirement, how many cases cover it, and its level."""
    counts = Counter(covered for case in builtin_cases() for covered in case.covers)
    console.output(
        table([(r.id, f"{counts[r.id]:2}", r.level, r.sentence) for r in requirements().values()])
    )


@command.command("targets")
def list_targets() -> None:
    """What --target takes."""
    console.output(table(list(known_targets().items())))


@command.command("profiles")
def list_profiles() -> None:
    """What --profile takes, with each one's behaviours and known defects."""
    rows = [("", "", *PROFILES)]
    for trait in Trait:
        kind = "defect" if trait.kind == Kind.DEFECT else "behaviour"
        marks = ["yes" if trait in profile.traits else "-" for profile in PROFILES.values()]
        rows.append((trait.id, kind, *marks))
    console.output(table(rows))
