"""vcspec fuzz"""

import sys
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from vcspec.base.values import format_duration
from vcspec.cli import console, options
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.transcript import Terms
from vcspec.engine.workers import Jobs
from vcspec.generate.conclusion import concluded
from vcspec.generate.exhaustive import MAX_DEPTH, PAIR_DEPTH, search_all
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.search import Search
from vcspec.reports import searched
from vcspec.requirements import Level, requirements
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target, profile_of
from vcspec_reference.rules.history import DEFAULT_LATE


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
    target: str,
    level: Level,
    late: int | None,
    allow_partial: bool,
    profile: str | None,
    seed: int,
    steps: int,
    exhaustive: int | None,
    pair_depth: int | None,
    jobs: int,
    known_failures: Path | None,
    save: Path,
    timeout: float,
) -> None:
    """Put generated operations to a target, and check the rules. At the exact level, also compare
    it with the model after every step.

    \b
    Examples:
      vcspec fuzz --target kubernetes-1.34
      vcspec fuzz --target exec:./my-driver --level core --seed 7 --steps 1000000 -n 4
      vcspec fuzz --target volcano --exhaustive 5
    """
    options.require_virtual_time(target)
    source = click.get_current_context().get_parameter_source
    if exhaustive and {source("seed"), source("steps")} != {ParameterSource.DEFAULT}:
        raise click.UsageError("--exhaustive draws nothing, so it takes neither --seed nor --steps")
    if pair_depth and not exhaustive:
        raise click.UsageError("--pair-depth goes with --exhaustive")
    late = DEFAULT_LATE if late is None else late
    spec = TargetSpec(target, profile, timeout)
    defects = KnownFailures.of(spec, known_failures).defects
    team = Jobs(jobs, partial(open_target, spec))
    with open_target(spec) as opened, console.Progress() as progress:
        held_to = profile_of(spec, opened).without_defects()
        search = Search(opened, Terms(held_to.traits, defects, late), level)
        if exhaustive:
            depths = exhaustive, pair_depth or min(exhaustive, PAIR_DEPTH)
            findings, covered = search_all(
                search, *depths, lambda coverage: progress(searched.progress(coverage)), team
            )
        else:
            findings = fuzz(search, seed, steps, lambda n: progress(f"{n} of {steps} steps"), team)
        finding = findings.finding and search.minimal(findings.finding)
    run = concluded(search, findings, held_to.name, allow_partial)
    replay = ["--target", target, "--profile", held_to.name]
    if isinstance(finding, Broken):
        replay += ["--level", requirements()[finding.requirement].level]
        replay += ["--late", format_duration(late)] * (late != DEFAULT_LATE)
        # With the shipped list, a defect that this search did not excuse would be a known one.
        if known_failures and shipped_list(target):
            replay += ["--known-failures", str(known_failures)]
    told = searched.told(finding, search.terms, save, replay) if finding else ""
    statistics = [*(searched.covered(covered) if exhaustive else searched.reached(run, findings))]
    how = "exhaustive" if exhaustive else f"seed {seed}"
    console.show(searched.render(run, findings, search, told, statistics, how))
    sys.exit(run.exit_code)
