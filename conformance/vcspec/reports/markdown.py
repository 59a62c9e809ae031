"""A run as Markdown."""

from vcspec.reports import terminal
from vcspec.reports.requirements import by_requirement
from vcspec.runner.results import Run
from vcspec.text import fenced, markdown


def render(run: Run) -> str:
    blocks = [f"# {markdown(terminal.heading(run))}: {run.verdict}"]
    blocks += [*map(fenced, terminal.broken_guarantees(run)), terminal.totals(run)]
    subjects = [
        [s.subject, s.core, s.exact or "not judged", terminal.coverage(s)] for s in run.subjects
    ]
    blocks += _table(["Subject", "Core", "Exact", ""], subjects)
    remarks = [
        *terminal.partial(run),
        *terminal.unchecked(run),
        *run.problems,
        run.error,
        *run.notes,
    ]
    blocks += [fenced(remark) for remark in remarks if remark]
    blocks += [fenced(terminal.explain(r)) for r in run.cases if r.outcome in ("failed", "error")]
    rows = [
        [r.id, r.outcome, r.defect or r.reason or ""]
        for r in run.cases
        if r.outcome in ("known", "not_applicable")
    ]
    blocks += _table(["Case", "Outcome", "Why"], rows)
    rows = [[r.id, r.level, r.outcome] for r in by_requirement(run) if r.results]
    blocks += _table(["Requirement", "Level", "Outcome"], rows)
    return "\n\n".join(blocks) + "\n"


def _table(headings: list[str], rows: list[list[str]]) -> list[str]:
    lines = [f"| {' | '.join(map(_cell, row))} |" for row in [headings, *rows]]
    lines.insert(1, "|---" * len(headings) + "|")
    return ["\n".join(lines)] if rows else []


def _cell(text: str) -> str:
    return text if text == "not_applicable" else markdown(text)
