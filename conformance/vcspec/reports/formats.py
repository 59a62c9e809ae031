"""The files in which each command's findings can be reported."""

from collections.abc import Callable
from functools import partial

from pydantic import BaseModel

from vcspec.compare.results import Comparison
from vcspec.reports.pages import TEMPLATES, comparison_page, run_page
from vcspec.reports.trace import render
from vcspec.runner.results import Run
from vcspec.runner.trace import Trace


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
    "markdown": partial(comparison_page, "md"),
    "html": partial(comparison_page, "html"),
}
TRACE_FORMATS: dict[str, Callable[[list[Trace]], str]] = {
    "html": lambda traces: TEMPLATES.get_template("trace.html").render(traces=traces, render=render)
}
