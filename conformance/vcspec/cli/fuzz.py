"""vcspec fuzz"""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click
from click.core import ParameterSource

from vcspec.base.values import format_duration
from vcspec.cli import console, options, searched
from vcspec.errors import Died, InputError
from vcspec.generate.exhaustive import MAX_DEPTH, PAIR_DEPTH, search_all
from vcspec.generate.findings import Findings
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.workers import Jobs
from vcspec.requirements import Level, requirements
from vcspec.runner.known import load_known_failures, named_defects, shipped_list
from vcspec.runner.untested import untested
from vcspec.targets.base import TargetInfo, TargetSpec
from vcspec.targets.profiles import own_defects, profile_file
from vcspec.targets.registry import is_live, open_target, profile_of
from vcspec.text import one_line
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.history import DEFAULT_LATE


@click.command("fuzz")
@click.option("--target", required=True, help="Any but a live one. See 'vcspec list targets'.")
@options.level
@options.late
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
@click.option("-n", "--jobs", type=click.IntRange(1, 64), default=1, help="Worker processes.")
@click.option(
    "--known-failures",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Search past the defects named here, in place of those listed for the target.",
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
    late: int,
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
    if is_live(target):
        raise InputError(f"fuzz needs virtual time, which the live target {target} does not have")
    source = click.get_current_context().get_parameter_source
    if exhaustive and {source("seed"), source("steps")} != {ParameterSource.DEFAULT}:
        raise click.UsageError("--exhaustive draws nothing, so it takes neither --seed nor --steps")
    if pair_depth and not exhaustive:
        raise click.UsageError("--pair-depth goes with --exhaustive")
    spec = TargetSpec(target, profile, timeout)
    listed = known_failures or (None if profile_file(profile) else shipped_list(target))
    defects = named_defects(load_known_failures(listed) if listed else {}) | own_defects(profile)
    team = Jobs(jobs, partial(open_target, spec))
    with open_target(spec) as opened, console.Progress() as progress:
        held_to = profile_of(spec, opened).without_defects()
        model = Profile(held_to.name, held_to.traits | defects)
        if exhaustive:
            findings, covered = search_all(
                opened,
                model,
                exhaustive,
                pair_depth or min(exhaustive, PAIR_DEPTH),
                lambda coverage: progress(searched.progress(coverage)),
                level,
                late,
                team,
            )
            statistics = list(searched.covered(covered))
        else:
            findings = fuzz(
                opened,
                model,
                seed,
                steps,
                lambda done: progress(f"{done} of {steps} steps"),
                level=level,
                late=late,
                jobs=team,
            )
            statistics = list(searched.reached(findings, level))
    replay = ["--target", target, "--profile", model.name]
    if findings.death:
        console.show(searched.death(findings.death, save, replay) + "\n")
    if findings.divergence:
        console.show(searched.divergence(findings.divergence, model, save, replay) + "\n")
    if findings.broken:
        replay += ["--level", requirements()[findings.broken.requirement].level]
        replay += ["--late", format_duration(late)] * (late != DEFAULT_LATE)
        # With the shipped list, a defect that this search did not excuse would be a known one.
        replay += ["--known-failures", str(known_failures)] * bool(
            known_failures and shipped_list(target)
        )
        console.show(searched.breach(findings.broken, held_to, save, replay) + "\n")
    if defects:
        statistics.append(f"searched past: {', '.join(sorted(trait.id for trait in defects))}")
    console.show("\n".join([*statistics, *_unchecked(findings, opened.info, held_to), ""]))
    verdict = "does not conform" if findings.finding else "conforms"
    if findings.death:
        verdict = "could not be run"
    if not findings.scenarios:
        verdict = "it offers too little to generate anything, so it does not conform"
    name = one_line(f"{opened.info.name} ({opened.info.version})")
    console.show(f"{name}, profile {model.name}{', level core' * (level == 'core')}: {verdict}")
    how = "exhaustive" if exhaustive else f"seed {seed}"
    console.show(f"{findings.steps.total()} steps in {findings.scenarios} scenarios, {how}")
    sys.exit(Died.exit_code if findings.death else int(verdict != "conforms"))


def _unchecked(findings: Findings, target: TargetInfo, profile: Profile) -> Iterator[str]:
    for subject, lacking in findings.left_out.items():
        why = f"does not offer {', '.join(lacking)}" if lacking else "has none"
        yield f"left out: {subject}, since the target {why}"
    for subject in findings.steps:
        for requirement, offers in untested(subject, target.offers[subject], profile).items():
            yield f"untested: {requirement}, which needs {', '.join(sorted(offers))}"
