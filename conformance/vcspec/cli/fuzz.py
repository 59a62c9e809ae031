"""vcspec fuzz"""

import hashlib
import shlex
import sys
from pathlib import Path

import click

from vcspec.cli import console, options
from vcspec.errors import InputError
from vcspec.generate import casefile
from vcspec.generate.fuzz import DEFAULT_STEPS, Findings, fuzz
from vcspec.generate.lockstep import Divergence
from vcspec.reports.terminal import rule
from vcspec.runner.known import load_known_failures, shipped_list
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import is_live, open_target, profile_of
from vcspec.text import one_line, printable
from vcspec_reference.profiles import TRAITS, Kind, Profile, Trait


@click.command("fuzz")
@click.option("--target", required=True, help="Any but a live one. See 'vcspec list targets'.")
@options.profile
@options.seed
@click.option("--steps", type=click.IntRange(min=1), default=DEFAULT_STEPS, show_default=True)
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
    help="Where a divergence is saved, as a case.",
)
@options.timeout
def command(
    target: str,
    profile: str | None,
    seed: int,
    steps: int,
    known_failures: Path | None,
    save: Path,
    timeout: float,
) -> None:
    """Put generated operations to a target and the model, and compare after every step.

    \b
    Examples:
      vcspec fuzz --target kubernetes-1.34
      vcspec fuzz --target exec:./my-driver --seed 7 --steps 1000000
    """
    if is_live(target):
        raise InputError(f"fuzz needs virtual time, which the live target {target} does not have")
    spec = TargetSpec(target, profile, timeout)
    defects = _defects(known_failures or shipped_list(target))
    with open_target(spec) as opened, console.Progress() as progress:
        held_to = profile_of(spec, opened).without_defects()
        model = Profile(held_to.name, held_to.traits | defects)
        findings = fuzz(
            opened, model, seed, steps, lambda done: progress(f"{done} of {steps} steps")
        )
    if findings.divergence:
        replay = ["--target", target, "--profile", model.name]
        console.show(_save(findings.divergence, save, replay) + "\n")
    console.show(_statistics(findings, defects))
    verdict = "does not conform" if findings.divergence else "conforms"
    if not findings.scenarios:
        verdict = "it offers too little to generate anything, so it does not conform"
    name = one_line(f"{opened.info.name} ({opened.info.version})")
    console.show(f"{name}, profile {model.name}: {verdict}")
    console.show(f"{findings.steps.total()} steps in {findings.scenarios} scenarios, seed {seed}")
    sys.exit(0 if verdict == "conforms" else 1)


def _defects(known_failures: Path | None) -> frozenset[Trait]:
    entries = load_known_failures(known_failures).values() if known_failures else ()
    named = (TRAITS[entry.defect] for entry in entries if entry.defect in TRAITS)
    return frozenset(trait for trait in named if trait.kind == Kind.DEFECT)


def _save(divergence: Divergence, folder: Path, replay: list[str]) -> str:
    requirement = casefile.nearest_requirement(divergence)
    subject = divergence.scenario.subject
    text = casefile.case_text(divergence, f"The {subject} answers as the model does", requirement)
    path = folder / f"{subject}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yaml"
    path = options.save_new(path, text)
    lines = [f"DIVERGED after {len(divergence.scenario.steps)} steps; the nearest requirement is"]
    lines.append(f"  {rule(requirement)}")
    for mismatch in casefile.mismatches(divergence):
        lines += [
            f"  expected  {one_line(mismatch.expected)}",
            f"  found     {one_line(mismatch.found)}",
        ]
    lines.append(f"  replay    {one_line(shlex.join(['vcspec', 'run', str(path), *replay]))}")
    return "\n".join([*lines, "", printable(text).rstrip()])


def _statistics(findings: Findings, defects: frozenset[Trait]) -> str:
    lines = []
    for subject, steps in findings.steps.items():
        lines.append(f"{subject}: {steps} steps, which reached")
        lines += [
            f"  {findings.reached[subject, place]:8} {place}"
            for place in SUBJECTS[subject].moves.hard_places
        ]
    if defects:
        lines.append(f"searched past: {', '.join(sorted(trait.id for trait in defects))}")
    return "\n".join([*lines, ""])
