"""The formats of report files. One in HTML needs no other file, and runs no script."""

from collections.abc import Callable
from functools import partial
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup
from pydantic import BaseModel

from vcspec.base import show
from vcspec.cases.writing import step_text
from vcspec.compare.results import Comparison
from vcspec.gate import Gate
from vcspec.reports import comparison as words
from vcspec.reports import terminal
from vcspec.reports.requirements import by_requirement
from vcspec.reports.timeline import lay_out, picture_of, seconds
from vcspec.reports.trace import render
from vcspec.runner.results import Run
from vcspec.runner.trace import Trace
from vcspec.text import fenced, markdown, one_line, printable


def _as_text(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


TEMPLATES = Environment(
    loader=PackageLoader("vcspec.reports"),
    autoescape=select_autoescape(),
    finalize=_as_text,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(seconds=seconds, step_text=step_text, show=show, rule=terminal.rule)
TEMPLATES.filters.update(markdown=markdown, fenced=fenced, one_line=one_line)
TEMPLATES.globals.update(terminal=terminal, words=words, lay_out=lay_out, picture_of=picture_of)


def run_page(suffix: str, run: Run) -> str:
    anchors = {result.id: f"case-{index}" for index, result in enumerate(run.cases, 1)}
    return page(f"run.{suffix}", run=run, requirements=by_requirement(run), anchors=anchors)


def page(name: str, **shown: Any) -> str:
    return TEMPLATES.get_template(name).render(**shown)


def as_json(found: BaseModel) -> str:
    drawn = {"cases": {"__all__": {"timeline", "given"}}} if isinstance(found, Run) else None
    return found.model_dump_json(indent=2, exclude=drawn) + "\n"


RUN_FORMATS: dict[str, Callable[[Run], str]] = {
    "html": partial(run_page, "html"),
    "json": as_json,
    "junit": partial(run_page, "xml"),
    "markdown": partial(run_page, "md"),
}
COMPARISON_FORMATS: dict[str, Callable[[Comparison], str]] = {
    "json": as_json,
    "markdown": lambda found: page("comparison.md", comparison=found),
    "html": lambda found: page("comparison.html", comparison=found),
}
GATE_FORMATS: dict[str, Callable[[Gate], str]] = {
    "json": as_json,
    "markdown": lambda gate: page("gate.md", gate=gate),
}
TRACE_FORMATS: dict[str, Callable[[list[Trace]], str]] = {
    "html": lambda traces: page("trace.html", traces=traces, render=render)
}
