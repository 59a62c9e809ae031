"""vcspec run"""

import itertools
from collections.abc import Callable
from pathlib import Path

import click

from vcspec.cli import console, options
from vcspec.errors import InputError
from vcspec.reports import html, junit, markdown, terminal
from vcspec.reports.files import Reports
from vcspec.runner.results import Run
from vcspec.runner.run import RunOptions, run_cases
from vcspec.targets.base import TargetSpec
from vcspec.text import one_line


def _json(run: Run) -> str:
    return (
        run.model_dump_json(indent=2, exclude={"cases": {"__all__": {"timeline", "given"}}}) + "\n"
    )


FORMATS: dict[str, Callable[[Run], str]] = {
    "html": html.render,
    "json": _json,
    "junit": junit.render,
    "markdown": markdown.render,
}


@click.command("run")
@click.argument("cases", nargs=-1)
@click.option("--target", default="reference", show_default=True, help="See 'vcspec list targets'.")
@options.profile
@click.option("-k", "keyword", metavar="EXPR", default="", help="Select by case id or requirement.")
@click.option(
    "--known-failures",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The cases that are known to fail, in place of the list shipped for the target.",
)
@click.option("--report", "reports", metavar="FORMAT:FILE", multiple=True, help=", ".join(FORMATS))
@click.option("-n", "--jobs", type=click.IntRange(1, 64), default=1, help="Worker processes.")
@click.option("--set", "settings", metavar="NAME=VALUE", multiple=True, help="For live targets.")
@options.timeout
@click.option("-v", "--verbose", is_flag=True, help="List every case.")
def command(
    cases: tuple[str, ...],
    target: str,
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
    case.

    \b
    Examples:
      vcspec run --target kubernetes-1.34 --report junit:junit.xml
      vcspec run queue/backoff --target exec:./my-driver
      vcspec run my-cases/ -k 'TTL-DEADLINE and not skew'
    """
    files = Reports.parse(reports, FORMATS)
    run_options = RunOptions(
        spec=TargetSpec(target, profile, timeout, _settings(settings)),
        selectors=cases,
        keyword=keyword,
        known_failures=known_failures,
        jobs=jobs,
        timelines="html" in files,
    )
    done = itertools.count(1)
    with console.Progress() as progress:
        run = run_cases(run_options, lambda result: progress(f"{next(done)} {one_line(result.id)}"))
    options.conclude(run, terminal.render(run, verbose), files, run.exit_code)


def _settings(arguments: tuple[str, ...]) -> dict[str, list[str]]:
    settings: dict[str, list[str]] = {}
    for argument in arguments:
        name, equals, value = argument.partition("=")
        if not equals:
            raise InputError(f"--set {argument}: write NAME=VALUE")
        settings.setdefault(name, []).append(value)
    return settings
