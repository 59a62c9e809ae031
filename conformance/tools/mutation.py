"""Mutation testing of the models, where only the conformance cases may kill.

MODULES, such as 'queue', narrow the run.
"""

import sys
from collections import Counter
from pathlib import Path

import click
import yaml
from mutant_source import Mutant, model_files, mutants_of
from mutant_trial import Court, Fate

from vcspec.errors import InputError

EQUIVALENT = Path(__file__).with_name("equivalent-mutants.yaml")
FLOOR = 0.97
FILES = {path.stem: path for path in model_files()}


def listed_as_equivalent(modules: tuple[str, ...]) -> set[str]:
    groups = yaml.safe_load(EQUIVALENT.read_text(encoding="utf-8"))
    names = {name for group in groups for name in group["mutants"]}
    return {name for name in names if name.partition(":")[0].partition(".")[0] in modules}


def judge_all(court: Court, modules: tuple[str, ...], listed: set[str]) -> dict[str, Fate]:
    fates: dict[str, Fate] = {}
    for module in modules:
        # A mutant that changes nothing must survive, or else the kills prove nothing.
        path = FILES[module]
        if court.judge(Mutant(module, path, range(0), path.read_text(encoding="utf-8"))):
            raise InputError(f"{path.name} is killed with no change to it")
        own = {mutant.name: court.judge(mutant) for mutant in mutants_of(path)}
        click.echo(f"{module}: {sum(map(bool, own.values()))} of {len(own)} killed")
        for name, fate in own.items():
            if fate is Fate.SURVIVED and name not in listed:
                click.echo(f"  SURVIVED {name}")
        fates |= own
    return fates


@click.command(help=__doc__)
@click.argument("modules", nargs=-1, type=click.Choice(list(FILES)), metavar="[MODULES]...")
def main(modules: tuple[str, ...]) -> None:
    modules = modules or tuple(FILES)
    listed = listed_as_equivalent(modules)
    try:
        fates = judge_all(Court(), modules, listed)
    except InputError as error:
        click.echo(f"ERROR {error}", err=True)
        sys.exit(3)
    survivors = [name for name, fate in fates.items() if fate is Fate.SURVIVED]
    stale = sorted(listed.difference(survivors))
    for name in stale:
        click.echo(f"LISTED AS EQUIVALENT, BUT {'KILLED' if name in fates else 'GONE'} {name}")
    count = Counter(fates.values())
    equivalent = len(listed.intersection(survivors))
    killed, killable = len(fates) - len(survivors), len(fates) - equivalent
    click.echo(
        f"{len(fates)} mutants, {equivalent} of them equivalent. Of the other {killable}, the cases"
        f" kill {killed} ({killed / killable:.1%}): {count[Fate.FAILED]} by a failed expectation,"
        f" {count[Fate.CRASHED]} by a crash and {count[Fate.HUNG]} by a hang."
    )
    if killed < FLOOR * killable:
        sys.exit(f"They must kill {FLOOR:.0%}.")
    if stale:
        sys.exit(f"Bring {EQUIVALENT.name} up to date.")


if __name__ == "__main__":
    main()
