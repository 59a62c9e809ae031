"""vcspec profile"""

import sys

import click

from vcspec.cases.loader import builtin_cases
from vcspec.cli import console, options
from vcspec.compare.likeness import is_volcano, likeness_of
from vcspec.compare.results import change_id
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import as_text, effect
from vcspec.targets.registry import open_target
from vcspec_reference.profiles import PROFILES, Trait


@click.command("profile")
@click.argument("target")
@options.timeout
def command(target: str, timeout: float) -> None:
    """Print the profile file that fits a target's answers. Exits 1 if even that does not fit all.

    Take it from the base of your branch. A profile of the branch itself would list the defects that
    the branch brings in, as if they were known.

    \b
    Example:
      vcspec profile exec:./base > profile.yaml
      vcspec run --target exec:./branch --profile profile.yaml
    """
    options.require_virtual_time(target)
    with open_target(TargetSpec(target, timeout=timeout)) as opened, console.Progress() as progress:
        found = likeness_of(opened, builtin_cases(), progress)
    claimed = PROFILES.get(opened.info.profile or "")
    release = claimed if claimed and is_volcano(claimed.traits) else PROFILES[found.profiles[0]]
    seen = found.traits - found.unshown
    console.output(as_text(release.name, seen).rstrip())
    for trait in (
        t for t in Trait if t in found.traits ^ release.traits and t not in found.unshown
    ):
        name = change_id(trait, gained=trait in seen)
        console.complain(f"new against {release.name}: {name} ({effect(trait)}) {trait.summary}")
    if found.departures:
        console.complain(
            f"in {found.departures} scenarios it follows no profile; "
            "'vcspec run' and 'vcspec fuzz' with this file show them"
        )
    sys.exit(1 if found.departures else 0)
