"""vcspec fuzz"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from vcspec.cli import console, options
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.transcript import Terms
from vcspec.engine.workers import Jobs
from vcspec.generate.conclusion import concluded
from vcspec.generate.exhaustive import MAX_DEPTH, PAIR_DEPTH, search_all
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.search import Search
from vcspec.reports import searched
from vcspec.requirements import requirements
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.runner.plan import RunOptions
from vcspec.targets.registry import open_target, profile_of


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
    default="vcspec-findings",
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
    spec, team = chosen.spec, Jobs(chosen.jobs, partial(open_target, chosen.spec))
    defects = KnownFailures.of(spec, chosen.known_failures).defects
    with open_target(spec) as opened, console.Progress() as progress:
        held_to = profile_of(spec, opened).without_defects()
        search = Search(opened, Terms(held_to.traits, defects, chosen.late), chosen.level)
        if exhaustive:
            depths = exhaustive, pair_depth or min(exhaustive, PAIR_DEPTH)
            findings, covered = search_all(
                search, *depths, lambda coverage: progress(searched.progress(coverage)), team
            )
        else:
            findings = fuzz(search, seed, steps, lambda n: progress(f"{n} of {steps} steps"), team)
        finding = findings.finding and search.minimal(findings.finding)
    run = concluded(search, findings, held_to.name, chosen.allow_partial)
    level = requirements()[finding.requirement].level if isinstance(finding, Broken) else "exact"
    # With the shipped list, a defect that this search did not excuse would be a known one.
    listed = isinstance(finding, Broken) and bool(shipped_list(spec.name))
    replay = replace(chosen, spec=replace(spec, profile=held_to.name), level=level).words(listed)
    told = searched.told(finding, search.terms, save, replay) if finding else ""
    statistics = [*(searched.covered(covered) if exhaustive else searched.reached(run, findings))]
    how = "exhaustive" if exhaustive else f"seed {seed}"
    console.show(searched.render(run, findings, search, told, statistics, how))
    sys.exit(run.exit_code)
