"""vcspec diff"""

from pathlib import Path

import click

from vcspec.cases.loader import builtin_cases, select_cases
from vcspec.cli import console, options
from vcspec.compare.accept import load_waivers, waive
from vcspec.compare.compare import DEFAULT_STEPS, compare
from vcspec.compare.port import Upgrade
from vcspec.reports.files import Reports
from vcspec.reports.formats import COMPARISON_FORMATS, comparison_page
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target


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
@options.seed
@click.option(
    "--steps",
    type=click.IntRange(min=0),
    default=DEFAULT_STEPS,
    show_default=True,
    help="Generated steps.",
)
@options.timeout
def command(
    base: str,
    candidate: str,
    accept: Path | None,
    upstream: str | None,
    reports: tuple[str, ...],
    cases: tuple[str, ...],
    generated_only: bool,
    seed: int,
    steps: int,
    timeout: float,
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
    with (
        open_target(TargetSpec(base, timeout=timeout)) as ours,
        open_target(TargetSpec(candidate, timeout=timeout)) as theirs,
        console.Progress() as progress,
    ):
        comparison = compare(
            ours, theirs, chosen, seed, steps, progress, upgrade, (base, candidate)
        )
    waive(comparison, waivers)
    options.conclude(comparison, comparison_page("txt", comparison), files, comparison.exit_code)
