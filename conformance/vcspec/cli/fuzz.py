"""vcspec fuzz"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from vcspec.cli import console, options
from vcspec.generate.exhaustive import MAX_DEPTH, PAIR_DEPTH, search_all
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.search import Findings, Search
from vcspec.reports import searched
from vcspec.runner.findings import FOLDER
from vcspec.runner.plan import Plan, RunOptions
from vcspec.runner.runner import running


@click.command("fuzz")
@click.option("--target", required=True, help="Any but a live one. See 'vcspec list targets'.")
@options.level
@options.late
@options.allow_partial
@options.profile
@options.seed
@click.option("--steps", type=click.IntRange(min=1), default=DEFAULT_STEPS, show_default=True)
@click.option(
    "--exhaustive",
    type=click.IntRange(1, MAX_DEPTH),
    metavar="DEPTH",
    help="Not random steps, but every sequence up to this depth on one or two pods or Jobs.",
)
@click.option(
    "--pair-depth",
    type=click.IntRange(1, MAX_DEPTH),
    metavar="DEPTH",
    help=f"The depth on two pods, and on Jobs.  [default: DEPTH, but at most {PAIR_DEPTH}]",
)
@options.jobs
@options.known_failures(
    help="Search past the defects named here, in place of those listed for the target."
)
@click.option(
    "--save",
    type=click.Path(path_type=Path, file_okay=False),
    default=FOLDER,
    show_default=True,
    metavar="FOLDER",
    help="Where what it finds is saved, as a case.",
)
@options.timeout
def command(
    seed: int, steps: int, exhaustive: int | None, pair_depth: int | None, save: Path, **given: Any
) -> None:
    """Put generated operations to a target, and check the rules. At the exact level, also compare
    it with the model after every step.

    \b
    Examples:
      vcspec fuzz --target kubernetes-1.34
      vcspec fuzz --target exec:./my-driver --level core --seed 7 --steps 1000000 -n 4
      vcspec fuzz --target volcano --exhaustive 5
    """
    chosen = RunOptions.of(**given, settings=())
    options.require_virtual_time(chosen.spec.name)
    source = click.get_current_context().get_parameter_source
    if exhaustive and {source("seed"), source("steps")} != {ParameterSource.DEFAULT}:
        raise click.UsageError("--exhaustive draws nothing, so it takes neither --seed nor --steps")
    if pair_depth and not exhaustive:
        raise click.UsageError("--pair-depth goes with --exhaustive")

    def find(search: Search) -> Findings:
        if not exhaustive:
            return fuzz(search, seed, steps, lambda n: progress(f"{n} of {steps} steps"), team)
        depths = exhaustive, pair_depth or min(exhaustive, PAIR_DEPTH)
        return search_all(search, *depths, lambda c: progress(searched.progress(c)), team)

    with running(replace(Plan.of(chosen), cases=[])) as runner, console.Progress() as progress:
        team = runner.team(chosen.jobs)
        runner.search(find, save)
    run = runner.finish()
    console.show(searched.render(run, runner.found, runner.plan.known, seed))
    sys.exit(run.exit_code)
