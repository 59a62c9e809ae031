"""A run, or a comparison, as one HTML file that needs nothing else and runs no script."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from vcspec.base import Given, show
from vcspec.compare.results import Comparison, Difference
from vcspec.reports import comparison as words
from vcspec.reports import terminal
from vcspec.reports.requirements import WORST_FIRST, by_requirement
from vcspec.reports.steps import step_text
from vcspec.reports.timeline import Picture, lay_out, seconds
from vcspec.runner.results import CaseResult, Run
from vcspec.text import printable

_WORDS: dict[str, str] = {
    "failed": "failed",
    "error": "could not run",
    "known": "known failure",
    "passed": "passed",
    "unchecked": "not exercised",
    "not_applicable": "not applicable",
}
_SIGNS = {
    "failed": "✗",
    "error": "!",
    "known": "k",
    "passed": "✓",
    "unchecked": "-",
    "not_applicable": "n/a",
}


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


def picture_of(result: CaseResult) -> Picture | None:
    failure = result.failure
    about = [*failure.expected, *failure.found] if failure else []
    given = Given.model_validate(result.given)
    # A large case keeps the state of only a few of its moments.
    timeline = [moment for moment in result.timeline if moment.state] or result.timeline
    return lay_out(result.subject, timeline, given, bool(failure), about)


def render(run: Run) -> str:
    verdicts = by_requirement(run)
    tried = [verdict for verdict in verdicts if verdict.results]
    return TEMPLATES.get_template("run.html").render(
        run=run,
        heading=terminal.heading(run),
        verdict=run.verdict,
        remarks=[*terminal.partial(run), *terminal.unchecked(run)],
        coverage=terminal.coverage,
        totals=terminal.totals(run),
        requirements=sorted(tried, key=lambda verdict: WORST_FIRST.index(verdict.outcome)),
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
    timelines = (difference.base_timeline, difference.candidate_timeline)
    return {
        role: lay_out(difference.subject, timeline, given, True, about)
        for role, timeline in zip(words.columns(difference), timelines, strict=True)
    }


def render_comparison(comparison: Comparison) -> str:
    return TEMPLATES.get_template("comparison.html").render(
        comparison=comparison, words=words, sides_of=_sides_of
    )
