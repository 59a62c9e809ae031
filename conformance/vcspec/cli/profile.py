"""vcspec profile"""

import sys

import click

from vcspec.cases.loader import builtin_cases
from vcspec.cli import console, options
from vcspec.compare.likeness import likeness_of
from vcspec.errors import InputError
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import as_text
from vcspec.targets.registry import is_live, open_target
from vcspec.text import one_line


@click.command("profile")
@click.argument("target")
@options.timeout
def command(target: str, timeout: float) -> None:
    """Print the profile file that fits a target's answers. Exits 1 if even that does not fit all.

    \b
    Example:
      vcspec profile exec:./my-fork > profile.yaml
      vcspec run --target exec:./my-fork --profile profile.yaml
    """
    if is_live(target):
        raise InputError(f"profile needs virtual time, which the live {target} does not have")
    with open_target(TargetSpec(target, timeout=timeout)) as opened, console.Progress() as progress:
        found = likeness_of(opened, builtin_cases(), lambda status: progress(one_line(status)))
    console.output(as_text(found.profiles[0], found.traits).rstrip())
    if found.departures:
        console.complain(
            f"in {found.departures} scenarios it follows no profile; "
            "'vcspec run' and 'vcspec fuzz' with this file show them"
        )
    sys.exit(1 if found.departures else 0)
