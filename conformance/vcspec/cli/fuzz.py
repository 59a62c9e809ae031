"""vcspec fuzz"""

import hashlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import indent, shorten

import click

from vcspec.base.values import format_duration
from vcspec.cases.loader import as_argument
from vcspec.cli import console, options
from vcspec.errors import Died, InputError
from vcspec.generate import casefile
from vcspec.generate.deaths import Death
from vcspec.generate.fuzz import DEFAULT_STEPS, Findings, fuzz, moves_at
from vcspec.generate.guarantees import Broken
from vcspec.generate.lockstep import Divergence
from vcspec.reports.steps import step_text
from vcspec.reports.terminal import rule
from vcspec.requirements import Level
from vcspec.runner.known import load_known_failures, named_defects, shipped_list
from vcspec.runner.untested import untested
from vcspec.targets.base import TargetInfo, TargetSpec
from vcspec.targets.profiles import own_defects, profile_file
from vcspec.targets.registry import is_live, open_target, profile_of
from vcspec.text import command_line, one_line, printable
from vcspec_reference.history import DEFAULT_LATE
from vcspec_reference.profiles import Profile, Trait


@click.command("fuzz")
@click.option("--target", required=True, help="Any but a live one. See 'vcspec list targets'.")
@options.level
@options.late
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
    known_failures: Path | None,
    save: Path,
    timeout: float,
) -> None:
    """Put generated operations to a target, and check the rules. At the exact level, also compare
    it with the model after every step.

    \b
    Examples:
      vcspec fuzz --target kubernetes-1.34
      vcspec fuzz --target exec:./my-driver --level core --seed 7 --steps 1000000
    """
    if is_live(target):
        raise InputError(f"fuzz needs virtual time, which the live target {target} does not have")
    spec = TargetSpec(target, profile, timeout)
    listed = known_failures or (None if profile_file(profile) else shipped_list(target))
    defects = named_defects(load_known_failures(listed) if listed else {}) | own_defects(profile)
    with open_target(spec) as opened, console.Progress() as progress:
        held_to = profile_of(spec, opened).without_defects()
        model = Profile(held_to.name, held_to.traits | defects)
        findings = fuzz(
            opened,
            model,
            seed,
            steps,
            lambda done: progress(f"{done} of {steps} steps"),
            level=level,
            late=late,
        )
    replay = ["--target", target, "--profile", model.name]
    if findings.death:
        console.show(_death(findings.death, save, replay) + "\n")
    if findings.divergence:
        console.show(_divergence(findings.divergence, save, replay) + "\n")
    if findings.broken:
        replay += ["--level", "core"] + ["--late", format_duration(late)] * (late != DEFAULT_LATE)
        # With the shipped list, a defect that this search did not excuse would be a known one.
        replay += ["--known-failures", str(known_failures)] * bool(
            known_failures and shipped_list(target)
        )
        console.show(_breach(findings.broken, held_to, save, replay) + "\n")
    console.show(_statistics(findings, level, defects, _unchecked(findings, opened.info, held_to)))
    verdict = "does not conform" if findings.divergence or findings.broken else "conforms"
    if findings.death:
        verdict = "could not be run"
    if not findings.scenarios:
        verdict = "it offers too little to generate anything, so it does not conform"
    name = one_line(f"{opened.info.name} ({opened.info.version})")
    console.show(f"{name}, profile {model.name}{', level core' * (level == 'core')}: {verdict}")
    console.show(f"{findings.steps.total()} steps in {findings.scenarios} scenarios, seed {seed}")
    sys.exit(Died.exit_code if findings.death else int(verdict != "conforms"))


def _death(death: Death, folder: Path, replay: list[str]) -> str:
    scenario = death.scenario
    word = "HUNG" if death.died.how == "hang" else "CRASHED"
    lines = [f"{word} after {len(scenario.steps)} steps", indent(printable(death.died.stack), "  ")]
    text = casefile.death_text(scenario)
    return "\n".join([*lines, _save(text, folder / scenario.subject, replay)])


def _divergence(divergence: Divergence, folder: Path, replay: list[str]) -> str:
    requirement = casefile.nearest_requirement(divergence)
    subject = divergence.scenario.subject
    text = casefile.case_text(divergence, f"The {subject} answers as the model does", requirement)
    lines = [f"DIVERGED after {len(divergence.scenario.steps)} steps; the nearest requirement is"]
    lines.append(f"  {rule(requirement)}")
    for mismatch in casefile.mismatches(divergence):
        lines += [
            f"  expected  {one_line(mismatch.expected)}",
            f"  found     {one_line(mismatch.found)}",
        ]
    return "\n".join([*lines, _save(text, folder / subject, replay)])


def _breach(broken: Broken, profile: Profile, folder: Path, replay: list[str]) -> str:
    lines = [f"FAILED after {len(broken.scenario.steps)} steps; the broken guarantee is"]
    lines += [f"  {rule(broken.requirement)}", f"  found     {one_line(broken.why)}"]
    if broken.closing:
        steps = "; ".join(step_text(step.written()) for step in broken.closing)
        lines.append(f"  after     {shorten(one_line(steps), 200)} (closing steps)")
    lines += [f"  and       {rule(requirement)}" for requirement in broken.also]
    text = casefile.breach_text(broken, profile.traits)
    return "\n".join([*lines, _save(text, folder / broken.scenario.subject, replay)])


def _save(text: str, stem: Path, replay: list[str]) -> str:
    """Returns the line that replays the case, and the case."""
    name = f"{stem.name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yaml"
    path = options.save_new(stem.with_name(name), text)
    command = command_line(["vcspec", "run", as_argument(path), *replay])
    return f"  replay    {command}\n\n{printable(text).rstrip()}"


def _unchecked(findings: Findings, target: TargetInfo, profile: Profile) -> Iterator[str]:
    for subject, lacking in findings.left_out.items():
        why = f"does not offer {', '.join(lacking)}" if lacking else "has none"
        yield f"left out: {subject}, since the target {why}"
    for subject in findings.steps:
        for requirement, offers in untested(subject, target.offers[subject], profile).items():
            yield f"untested: {requirement}, which needs {', '.join(sorted(offers))}"


def _statistics(
    findings: Findings, level: Level, defects: frozenset[Trait], unchecked: Iterable[str]
) -> str:
    lines = []
    for subject, steps in findings.steps.items():
        lines.append(f"{subject}: {steps} steps, which reached")
        lines += [
            f"  {findings.reached[subject, place]:8} {place}"
            for place in moves_at(level, subject).hard_places
        ]
    if defects:
        lines.append(f"searched past: {', '.join(sorted(trait.id for trait in defects))}")
    return "\n".join([*lines, *unchecked, ""])
