"""vcspec run"""

import itertools
from typing import Any

import click

from vcspec.cli import console, options
from vcspec.reports import terminal
from vcspec.reports.files import Reports
from vcspec.reports.formats import RUN_FORMATS
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases


@click.command("run")
@click.argument("selectors", nargs=-1, metavar="[CASES]...")
@click.option("--target", default="reference", show_default=True, help="See 'vcspec list targets'.")
@options.level
@options.late
@options.allow_partial
@options.profile
@options.keyword
@options.known_failures(
    help="The cases that are known to fail, in place of the list shipped for the target."
)
@options.reports(help=", ".join(RUN_FORMATS))
@options.jobs
@options.settings
@options.timeout
@click.option("-v", "--verbose", is_flag=True, help="List every case.")
def command(reports: tuple[str, ...], verbose: bool, **chosen: Any) -> None:
    """Run cases on a target.

    CASES are files, folders, or the ids of built-in cases or groups. The default is every built-in
    case. A subject conforms only if all of its cases were chosen.

    \b
    Examples:
      vcspec run --target kubernetes-1.34 --report junit:junit.xml
      vcspec run --target python:my_queue:Queue --level core
      vcspec run queue/backoff --target exec:./my-driver
      vcspec run my-cases/ -k 'TTL-DEADLINE and not skew'
    """
    files = Reports(reports, RUN_FORMATS)
    run_options = RunOptions.of(**chosen, timelines="html" in dict(files.wanted))
    done = itertools.count(1)
    with console.Progress(logged=True) as progress:
        run = run_cases(run_options, lambda result: progress(f"case {next(done)}: {result.id}"))
    options.conclude(run, terminal.render(run, verbose), files, run.exit_code)
