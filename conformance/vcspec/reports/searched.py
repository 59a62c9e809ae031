"""What vcspec fuzz says about a search."""

from collections.abc import Iterable, Iterator
from textwrap import fill

from vcspec.cases.writing import flow
from vcspec.generate.search import Coverage, Findings
from vcspec.reports import terminal
from vcspec.runner.known import KnownFailures
from vcspec.runner.results import Run
from vcspec.subjects import SUBJECTS


def render(run: Run, findings: Findings, known: KnownFailures, seed: int) -> str:
    statistics = [*(_covered(findings.covered) if findings.covered else _reached(run, findings))]
    if defects := sorted(defect.id for defect in known.defects):
        statistics.append(f"searched past: {', '.join(defects)}")
    for subject, lacking in findings.left_out.items():
        offered = any(each.subject == subject for each in run.subjects)
        why = f"does not offer {', '.join(sorted(lacking))}" if offered else "has none"
        statistics.append(f"left out: {subject}, since the target {why}")
    how = "exhaustive" if findings.covered else f"seed {seed}"
    totals = f"{findings.steps.total()} steps in {findings.scenarios} scenarios, {how}"
    return terminal.render_verdict(
        run, [*map(terminal.explain, run.cases), "\n".join(statistics)], totals
    )


def _reached(run: Run, findings: Findings) -> Iterator[str]:
    for each in run.subjects:
        yield f"{each.subject}: {findings.steps[each.subject]} steps; scenarios that exercised"
        yield from (f"  {findings.exercised[name]:8} {name}" for name in each.covered)


def progress(coverage: Coverage) -> str:
    depth = f"depth {coverage.depth + 1} of {coverage.goal}"
    return f"{_what(coverage)}, {depth}: {coverage.transitions} transitions"


def _covered(coverages: Iterable[Coverage]) -> Iterator[str]:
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
