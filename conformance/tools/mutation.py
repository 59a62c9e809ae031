"""Mutation testing of the models, where only the conformance cases may kill.

PARTS, such as 'queue' or 'backoff', narrow the run to the folders or files of that name.
"""

import sys
from collections import Counter
from pathlib import Path

import click
import yaml
from mutant_source import MODELS, Mutant, model_files, mutants_of
from mutant_trial import Fate, Judge

from vcspec.errors import InputError

EQUIVALENT = Path(__file__).with_name("equivalent-mutants.yaml")
FLOOR = 0.97
PARTS = {path: path.relative_to(MODELS).with_suffix("").parts for path in model_files()}


def judge_file(judge: Judge, path: Path, listed: set[str]) -> dict[str, Fate]:
    # A mutant that changes nothing must survive, or else the kills prove nothing.
    if judge.fate(Mutant("", path, range(0), path.read_text(encoding="utf-8"))):
        raise InputError(f"{path.name} is killed with no change to it")
    fates = {mutant.name: judge.fate(mutant) for mutant in mutants_of(path)}
    click.echo(f"{'/'.join(PARTS[path])}: {sum(map(bool, fates.values()))} of {len(fates)} killed")
    for name, fate in fates.items():
        if fate is Fate.SURVIVED and name not in listed:
            click.echo(f"  SURVIVED {name}")
    return fates


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(sorted({*sum(PARTS.values(), ())})))
def main(parts: tuple[str, ...]) -> None:
    groups = yaml.safe_load(EQUIVALENT.read_text(encoding="utf-8"))
    listed = {name for group in groups for name in group["mutants"]}
    paths = [path for path, own in PARTS.items() if not parts or set(parts) & set(own)]
    try:
        judge = Judge()
        fates = {n: fate for path in paths for n, fate in judge_file(judge, path, listed).items()}
    except InputError as error:
        click.echo(f"ERROR {error}", err=True)
        sys.exit(3)
    survivors = [name for name, fate in fates.items() if fate is Fate.SURVIVED]
    stale = sorted((listed & fates.keys() if parts else listed).difference(survivors))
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
