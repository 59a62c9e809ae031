"""A run as Markdown."""

from vcspec.reports import terminal
from vcspec.runner.results import Run
from vcspec.text import fenced, markdown


def render(run: Run) -> str:
    blocks = [f"# {markdown(terminal.heading(run))}: {terminal.verdict(run)}", terminal.totals(run)]
    blocks += [fenced(problem) for problem in [*run.problems, run.error] if problem]
    blocks += [fenced(terminal.explain(r)) for r in run.cases if r.outcome in ("failed", "error")]
    rows = [
        f"| {markdown(r.id)} | {r.outcome} | {markdown(r.defect or r.reason or '')} |"
        for r in run.cases
        if r.outcome in ("known", "not_applicable")
    ]
    if rows:
        blocks.append("\n".join(["| Case | Outcome | Why |", "|---|---|---|", *rows]))
    return "\n\n".join(blocks) + "\n"
