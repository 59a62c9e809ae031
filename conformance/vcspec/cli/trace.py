"""vcspec trace"""

from pathlib import Path
from typing import Any

import click

from vcspec.cases.loader import BareFile, select_cases
from vcspec.cli import console, options
from vcspec.errors import InputError
from vcspec.generate.casefile import observed_text
from vcspec.reports.files import Reports
from vcspec.reports.formats import TRACE_FORMATS
from vcspec.reports.trace import render
from vcspec.runner.plan import RunOptions
from vcspec.runner.trace import trace
from vcspec.saving import save_new
from vcspec.targets.registry import is_live, open_target


@click.command("trace")
@click.argument("case", metavar="FILE_OR_CASE")
@click.option("--target", multiple=True, default=["reference"], help="Give two to compare them.")
@options.profile
@options.settings
@options.reports(help="html, which draws the timeline.")
@click.option("--save", type=click.Path(path_type=Path), help="Saves what it saw as a case.")
@options.timeout
def command(
    case: str, target: list[str], reports: list[str], save: Path | None, **given: Any
) -> None:
    """Show what happens in a file of steps, or in a case. Nothing is judged.

    \b
    Examples:
      vcspec trace steps.yaml --report html:timeline.html --save my-case.yaml
      vcspec trace queue/backoff/whole-window --target reference --target volcano
    """
    files, traces = Reports(reports, TRACE_FORMATS), []
    first, *others = select_cases([case], BareFile)
    if others:
        raise InputError(f"{case}: holds {len(others) + 1} cases; name one, as in {first.selector}")
    for name in target:
        own = given | {"settings": given["settings"] * is_live(name)}
        with open_target(RunOptions.of(name, late=None, **own).spec) as opened:
            traces.append(trace(opened, first))
    if save:
        console.complain(f"saved {save_new(save, observed_text(traces[0].transcript))}")
    options.conclude(traces, render(traces), files, 0)
