"""vcspec gate"""

from pathlib import Path
from typing import Any

import click

from vcspec.cli import console, diff, options
from vcspec.compare.compare import DiffOptions
from vcspec.engine.verdict import exit_status
from vcspec.gate import judge
from vcspec.reports.files import Reports
from vcspec.reports.formats import GATE_FORMATS, page


@click.command("gate")
@click.argument("base")
@click.option(
    "--kit", type=Path, default="hack/vcspec", show_default=True, help="Where your driver is."
)
@click.option("--always", is_flag=True, help="Run even if nothing that it links has changed.")
@options.reports(help=", ".join(GATE_FORMATS))
@options.seed
@diff.steps
@diff.rounds
@options.timeout
def command(base: str, kit: Path, always: bool, reports: tuple[str, ...], **effort: Any) -> None:
    """Judge your fork's working tree against the commit that it has in common with BASE.

    \b
    Examples:
      vcspec gate origin/master
      vcspec gate HEAD^1 --report markdown:gate.md
    """
    files = Reports(reports, GATE_FORMATS)
    with console.Progress(logged=True) as progress:
        gate = judge(kit, base, always, DiffOptions(**effort), progress)
    options.conclude(gate, page("gate.txt", gate=gate), files, exit_status(gate.verdict))
