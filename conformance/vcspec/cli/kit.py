"""vcspec kit"""

from pathlib import Path

import click

from vcspec.cli import console
from vcspec.targets import gokit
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
@click.option("--update", is_flag=True, help="Renew the kit in FOLDER, and keep your edits.")
def command(folder: Path, like: str, update: bool) -> None:
    """Write the Go kit and a driver into a new FOLDER of your own Go module.

    \b
    Example, at the root of a fork of Volcano:
      vcspec kit hack/vcspec && go mod tidy && go build -trimpath -o vcspec-driver ./hack/vcspec
      vcspec diff volcano exec:./vcspec-driver
    """
    if update:
        for change in gokit.update(folder):
            console.output(printable(change))
        console.output(f"Every other file in {folder} is as it was, main.go too")
    else:
        console.output(f"Wrote the {like} driver as package {gokit.write(folder, like)}")
