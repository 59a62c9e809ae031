"""A run, or a comparison, as one HTML file that needs nothing else and runs no script."""

from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from vcspec.base import Given, show
from vcspec.compare.results import Comparison, Difference
from vcspec.reports import terminal
from vcspec.reports.comparison import likeness, totals
from vcspec.reports.steps import step_text
from vcspec.reports.timeline import Picture, lay_out, seconds
from vcspec.requirements import requirements
from vcspec.runner.results import CaseResult, Outcome, Run
from vcspec.text import printable

# The worst first: a requirement's verdict is the worst of its cases'.
_WORDS: dict[Outcome, str] = {
    "failed": "failed",
    "error": "could not run",
    "known": "known failure",
    "passed": "passed",
    "not_applicable": "not applicable",
}
_SIGNS = {"failed": "✗", "error": "!", "known": "k", "passed": "✓", "not_applicable": "n/a"}


def _as_text(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


TEMPLATES = Environment(
    loader=PackageLoader("vcspec.reports"),
    autoescape=True,
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(seconds=seconds, step_text=step_text, show=show, rule=terminal.rule)


@dataclass(frozen=True)
class _Verdict:
    id: str
    sentence: str
    results: list[CaseResult]

    @property
    def outcome(self) -> Outcome:
        return min((result.outcome for result in self.results), key=list(_WORDS).index)


def picture_of(result: CaseResult) -> Picture | None:
    failure = result.failure
    about = [*failure.expected, *failure.found] if failure else []
    given = Given.model_validate(result.given)
    return lay_out(result.subject, result.timeline, given, bool(failure), about)


def _verdicts(run: Run) -> list[_Verdict]:
    verdicts = {r.id: _Verdict(r.id, r.sentence, []) for r in requirements().values()}
    for result in run.cases:
        for covered in result.covers:
            verdicts.setdefault(covered, _Verdict(covered, "", [])).results.append(result)
    return list(verdicts.values())


def render(run: Run) -> str:
    verdicts = _verdicts(run)
    tried = [verdict for verdict in verdicts if verdict.results]
    return TEMPLATES.get_template("run.html").render(
        run=run,
        heading=terminal.heading(run),
        verdict=terminal.verdict(run),
        totals=terminal.totals(run),
        requirements=sorted(tried, key=lambda verdict: list(_WORDS).index(verdict.outcome)),
        untried=len(verdicts) - len(tried),
        anchors={result.id: f"case-{index}" for index, result in enumerate(run.cases, 1)},
        alarming=("failed", "error"),
        words=_WORDS,
        signs=_SIGNS,
        picture_of=picture_of,
    )


def _sides_of(difference: Difference) -> dict[str, Picture | None]:
    given = Given.model_validate(difference.given)
    about = [*difference.base, *difference.candidate]
    return {
        "Base": lay_out(difference.subject, difference.base_timeline, given, True, about),
        "Candidate": lay_out(difference.subject, difference.candidate_timeline, given, True, about),
    }


def render_comparison(comparison: Comparison) -> str:
    return TEMPLATES.get_template("comparison.html").render(
        comparison=comparison, totals=totals(comparison), likeness=likeness, sides_of=_sides_of
    )
