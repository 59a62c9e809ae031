"""vcspec diff"""

from functools import partial
from pathlib import Path
from typing import Any

import click

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.cli import console, options
from vcspec.compare.accept import load_waivers
from vcspec.compare.compare import DiffOptions, compare_targets
from vcspec.compare.port import Upgrade
from vcspec.reports.files import Reports
from vcspec.reports.formats import COMPARISON_FORMATS, page

_count = partial(click.option, type=click.IntRange(0, 10**8), show_default=True)
steps = _count("--steps", default=DiffOptions.steps, help="Generated steps to compare.")
rounds = _count("--rounds", default=DiffOptions.rounds, help="Of stress, in each turn. 0 for none.")


@click.command("diff")
@click.argument("base")
@click.argument("candidate")
@click.option(
    "--accept", type=click.Path(path_type=Path), metavar="FILE", help="Reviewed differences."
)
@click.option(
    "--upstream",
    metavar="OLDER..NEWER",
    help="The candidate is a port of Kubernetes' changes between these releases: demand them all.",
)
@options.reports(help=", ".join(COMPARISON_FORMATS))
@click.option("--cases", metavar="PATH", multiple=True, help="Your own, beside the built-in ones.")
@click.option("--generated-only", is_flag=True, help="Leave out the built-in cases.")
@options.race
@options.seed
@steps
@rounds
@options.timeout
def command(
    base: str,
    candidate: str,
    accept: Path | None,
    upstream: str | None,
    reports: tuple[str, ...],
    cases: tuple[str, ...],
    generated_only: bool,
    race: bool,
    **effort: Any,
) -> None:
    """Show what two targets do differently, and why. Fixes pass, and all else must be accepted.

    \b
    Examples:
      vcspec diff kubernetes-1.35 kubernetes-1.36
      vcspec diff exec:./before exec:./after --upstream 1.35..1.36
      vcspec diff volcano exec:./my-fork --accept accepted.yaml --report markdown:upgrade.md
    """
    options.require_virtual_time(base, candidate)
    files = Reports(reports, COMPARISON_FORMATS)
    upgrade = None if upstream is None else Upgrade(upstream)
    waivers = load_waivers(accept) if accept else {}
    chosen = [*(() if generated_only else builtin_cases()), *(select_cases(cases) if cases else ())]
    names = [base, candidate]
    how = DiffOptions(**effort, cases=chosen, waivers=waivers, upgrade=upgrade)
    with console.Progress() as progress:
        found = compare_targets(names, names if race else [], how, progress)
    options.conclude(found, page("comparison.txt", comparison=found), files, found.exit_code)
