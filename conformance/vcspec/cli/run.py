"""vcspec run"""

import itertools
from pathlib import Path

import click

from vcspec.cli import console, options
from vcspec.reports import terminal
from vcspec.reports.files import Reports
from vcspec.reports.formats import RUN_FORMATS
from vcspec.requirements import Level
from vcspec.runner.plan import RunOptions, parse_settings
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.text import one_line


@click.command("run")
@click.argument("cases", nargs=-1)
@click.option("--target", default="reference", show_default=True, help="See 'vcspec list targets'.")
@options.level
@options.late
@options.allow_partial
@options.profile
@options.keyword
@click.option(
    "--known-failures",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The cases that are known to fail, in place of the list shipped for the target.",
)
@click.option(
    "--report", "reports", metavar="FORMAT:FILE", multiple=True, help=", ".join(RUN_FORMATS)
)
@click.option("-n", "--jobs", type=click.IntRange(1, 64), default=1, help="Worker processes.")
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="For live targets.")
@options.timeout
@click.option("-v", "--verbose", is_flag=True, help="List every case.")
def command(
    cases: tuple[str, ...],
    target: str,
    level: Level,
    late: int,
    allow_partial: bool,
    profile: str | None,
    keyword: str,
    known_failures: Path | None,
    reports: tuple[str, ...],
    jobs: int,
    settings: tuple[str, ...],
    timeout: float,
    verbose: bool,
) -> None:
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
    files = Reports.parse(reports, RUN_FORMATS)
    run_options = RunOptions(
        spec=TargetSpec(target, profile, timeout, parse_settings(settings)),
        selectors=cases,
        keyword=keyword,
        level=level,
        late=late,
        allow_partial=allow_partial,
        known_failures=known_failures,
        jobs=jobs,
        timelines="html" in files,
    )
    done = itertools.count(1)
    with console.Progress() as progress:
        run = run_cases(run_options, lambda result: progress(f"{next(done)} {one_line(result.id)}"))
    options.conclude(run, terminal.render(run, verbose), files, run.exit_code)
