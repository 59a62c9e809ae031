"""vcspec kit"""

from pathlib import Path

import click

from vcspec.cli import console
from vcspec.targets import gofork
from vcspec.targets.gobuild import go_targets
from vcspec.text import printable


@click.command("kit")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--like",
    type=click.Choice(go_targets()),
    default="volcano",
    show_default=True,
    help="The driver to start from.",
)
@click.option("--update", is_flag=True, help="Renew or supply the kit, and keep your edits.")
def command(folder: Path, like: str, update: bool) -> None:
    """Write the Go kit and a driver into a new FOLDER of your own Go module.

    \b
    Example, at the root of a fork of Volcano:
      vcspec kit hack/vcspec && vcspec gate origin/master
    """
    for change in gofork.ask("update" if update else "write", folder, like):
        console.output(printable(change))
