"""What vcspec fuzz says about a search, and the case that it saves."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import fill, indent, shorten

from vcspec.cases.loader import as_argument
from vcspec.cli import options
from vcspec.generate import casefile
from vcspec.generate.deaths import Death
from vcspec.generate.exhaustive import Coverage
from vcspec.generate.findings import Findings
from vcspec.generate.fuzz import moves_at
from vcspec.generate.guarantees import Broken
from vcspec.generate.lockstep import Divergence, follow
from vcspec.reports.steps import step_text
from vcspec.reports.terminal import rule
from vcspec.requirements import Level
from vcspec.subjects import SUBJECTS
from vcspec.targets.defects import blame
from vcspec.text import command_line, one_line, printable
from vcspec_reference.profiles import Profile


def death(death: Death, folder: Path, replay: list[str]) -> str:
    scenario = death.scenario
    word = "HUNG" if death.died.how == "hang" else "CRASHED"
    lines = [f"{word} after {len(scenario.steps)} steps", indent(printable(death.died.stack), "  ")]
    text = casefile.death_text(scenario)
    return "\n".join([*lines, _save(text, folder / scenario.subject, replay)])


def divergence(found: Divergence, profile: Profile, folder: Path, replay: list[str]) -> str:
    """The case expects what is right, whatever defects the search went past."""
    divergence = casefile.without_defects(found, profile.without_defects().traits)
    if divergence is None:
        return _missing_defect(found, profile)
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


def _missing_defect(found: Divergence, profile: Profile) -> str:
    sound, scenario = profile.without_defects().traits, found.scenario
    defect = blame(
        profile.traits - sound,
        lambda defects: bool(follow(scenario, found.found, sound | defects).divergence),
    )
    named = f"the defect {defect.id}" if defect else "a defect"
    steps = "; ".join(step_text(step.written()) for step in scenario.steps)
    return (
        f"DIVERGED after {len(scenario.steps)} steps, where the target is right: it does not show "
        f"{named}, which is listed for it\n  steps     {one_line(steps)}\n"
        "  If that is mended, take it off the list. No case is saved, since none would fail."
    )


def breach(broken: Broken, profile: Profile, folder: Path, replay: list[str]) -> str:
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


def reached(findings: Findings, level: Level) -> Iterator[str]:
    for subject, steps in findings.steps.items():
        yield f"{subject}: {steps} steps, which reached"
        for place in moves_at(level, subject).hard_places:
            yield f"  {findings.reached[subject, place]:8} {place}"


def progress(coverage: Coverage) -> str:
    depth = f"depth {coverage.depth + 1} of {coverage.goal}"
    return f"{_what(coverage)}, {depth}: {coverage.transitions} transitions"


def covered(coverages: Iterable[Coverage]) -> Iterator[str]:
    for each in coverages:
        counts = f"{each.states} states, {each.transitions} transitions"
        yield f"{_what(each)}: every sequence up to depth {each.depth}; {counts}"
        moves = [name for name in dict(each.spaces[0].moves) if name in each.moves]
        yield _listed("moves", ", ".join(moves))
        for space in each.spaces:
            given = space.given.model_dump(
                context="file", exclude_defaults=True, exclude={"plugins"}
            )
            yield _listed("given", casefile.flow(given))
    others = [name for name, subject in SUBJECTS.items() if subject.space is None]
    yield f"left out: {' and '.join(others)}, which have no exhaustive search"


def _what(coverage: Coverage) -> str:
    kind = SUBJECTS[coverage.subject].kind
    return f"{coverage.subject}, " + (f"one {kind}", f"two {kind}s")[coverage.spaces[0].objects - 1]


def _listed(label: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {label:6} ", subsequent_indent=" " * 9)
