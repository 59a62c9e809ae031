"""vcspec kit"""

from pathlib import Path

import click

from vcspec.cli import console
from vcspec.targets import gokit
from vcspec.targets.gobuild import go_targets


@click.command("kit")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--like",
    type=click.Choice(go_targets()),
    default="volcano",
    show_default=True,
    help="The driver to start from.",
)
@click.option("--update", is_flag=True, help="Renew the kit in FOLDER, and keep its main.go.")
def command(folder: Path, like: str, update: bool) -> None:
    """Write the Go kit and a driver into a new FOLDER of your own Go module.

    \b
    Example, at the root of a fork of Volcano:
      vcspec kit hack/vcspec && go mod tidy && go build -trimpath -o vcspec-driver ./hack/vcspec
      vcspec diff volcano exec:./vcspec-driver
    """
    if update:
        gokit.update(folder)
        console.output(f"The kit in {folder} is now {gokit.stamp()}; main.go is as it was")
    else:
        console.output(f"Wrote the {like} driver as package {gokit.write(folder, like)}")
