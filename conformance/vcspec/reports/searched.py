"""What vcspec fuzz says about a search, and the case that it saves."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import fill, indent, shorten

from vcspec.cases.loader import as_argument
from vcspec.cases.writing import flow, step_text
from vcspec.engine.attribute import defect_that_shows, is_known
from vcspec.engine.judge.guarantees import Broken, judge
from vcspec.engine.judge.likeness import Divergence, first_divergence
from vcspec.engine.transcript import Terms
from vcspec.generate import casefile
from vcspec.generate.exhaustive import Coverage
from vcspec.generate.search import Findings, Search
from vcspec.reports import terminal
from vcspec.reports.files import save_new
from vcspec.reports.terminal import rule
from vcspec.runner.results import Run
from vcspec.subjects import SUBJECTS
from vcspec.text import command_line, one_line, printable


def render(
    run: Run, findings: Findings, search: Search, told: str, statistics: list[str], how: str
) -> str:
    if defects := sorted(defect.id for defect in search.terms.defects):
        statistics = [*statistics, f"searched past: {', '.join(defects)}"]
    for subject, lacking in findings.left_out.items():
        offered = subject in search.target.info.offers
        why = f"does not offer {', '.join(sorted(lacking))}" if offered else "has none"
        statistics = [*statistics, f"left out: {subject}, since the target {why}"]
    totals = f"{findings.steps.total()} steps in {findings.scenarios} scenarios, {how}"
    return terminal.render_verdict(run, [told, "\n".join(statistics)], totals)


def told(finding: Divergence | Broken, terms: Terms, folder: Path, replay: Iterable[str]) -> str:
    if isinstance(finding, Broken):
        return _breach(finding, folder, replay)
    return _divergence(finding, terms, folder, replay)


def _divergence(found: Divergence, terms: Terms, folder: Path, replay: Iterable[str]) -> str:
    """The case expects what is right, whatever defects the search went past."""
    divergence = casefile.without_defects(found, terms.behaviours)
    if divergence is None:
        return _missing_defect(found, terms)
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


def _missing_defect(found: Divergence, terms: Terms) -> str:
    seen = replace(found.found, terms=terms)
    defect = defect_that_shows(seen, lambda model: bool(first_divergence(model, seen)))
    named = f"the defect {defect.id}" if defect else "a defect"
    steps = "; ".join(step_text(step.written()) for step in seen.steps)
    return (
        f"DIVERGED after {len(seen.steps)} steps, where the target is right: it does not show "
        f"{named}, which is listed for it\n  steps     {one_line(steps)}\n"
        "  If that is mended, take it off the list. No case is saved, since none would fail."
    )


def _breach(broken: Broken, folder: Path, replay: Iterable[str]) -> str:
    lines = [f"FAILED after {len(broken.scenario.steps)} steps; the broken guarantee is"]
    lines += [f"  {rule(broken.requirement)}", f"  found     {one_line(broken.why)}"]
    if broken.closing:
        steps = "; ".join(step_text(step.written()) for step in broken.closing)
        lines.append(f"  after     {shorten(one_line(steps), 200)} (closing steps)")
    if broken.death:
        lines.append(indent(printable(broken.death.stack), "  "))
    for other in judge(broken.transcript).broken:
        if other.index == broken.index and other != broken and not is_known(other):
            lines.append(f"  and       {rule(other.requirement)}")
    text = casefile.breach_text(broken)
    return "\n".join([*lines, _save(text, folder / broken.scenario.subject, replay)])


def _save(text: str, stem: Path, replay: Iterable[str]) -> str:
    """Returns the line that replays the case, and the case."""
    name = f"{stem.name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.yaml"
    path = save_new(stem.with_name(name), text)
    command = command_line(["vcspec", "run", as_argument(path), *replay])
    return f"  replay    {command}\n\n{printable(text).rstrip()}"


def reached(run: Run, findings: Findings) -> Iterator[str]:
    for each in run.subjects:
        yield f"{each.subject}: {findings.steps[each.subject]} steps; scenarios that exercised"
        yield from (f"  {findings.exercised[name]:8} {name}" for name in each.covered)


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
            yield _listed("given", flow(given))
    others = [name for name, subject in SUBJECTS.items() if subject.space is None]
    yield f"left out: {' and '.join(others)}, which have no exhaustive search"


def _what(coverage: Coverage) -> str:
    kind = SUBJECTS[coverage.subject].kind
    return f"{coverage.subject}, " + (f"one {kind}", f"two {kind}s")[coverage.spaces[0].objects - 1]


def _listed(label: str, text: str) -> str:
    return fill(text, 100, initial_indent=f"  {label:6} ", subsequent_indent=" " * 9)
