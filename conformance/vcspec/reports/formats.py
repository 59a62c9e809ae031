"""The files in which a run can be reported."""

from collections.abc import Callable

from vcspec.reports import html, junit, markdown
from vcspec.runner.results import Run


def _json(run: Run) -> str:
    return (
        run.model_dump_json(indent=2, exclude={"cases": {"__all__": {"timeline", "given"}}}) + "\n"
    )


RUN_FORMATS: dict[str, Callable[[Run], str]] = {
    "html": html.render,
    "json": _json,
    "junit": junit.render,
    "markdown": markdown.render,
}
