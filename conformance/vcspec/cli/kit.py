"""vcspec kit"""

import shutil
from pathlib import Path

import click

from vcspec.cli import console
from vcspec.errors import InputError
from vcspec.resources import GO
from vcspec.targets.gobuild import DRIVERS, go_targets


@click.command("kit")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option(
    "--like",
    type=click.Choice(go_targets()),
    default="volcano",
    show_default=True,
    help="The driver to start from.",
)
def command(folder: Path, like: str) -> None:
    """Write the Go kit and a driver into a new FOLDER of your own Go module.

    \b
    Example, at the root of a fork of Volcano:
      vcspec kit hack/vcspec && go mod tidy && go build -o vcspec-driver ./hack/vcspec
      vcspec diff volcano exec:./vcspec-driver
    """
    if folder.exists():
        raise InputError(f"{folder}: exists already; name a new folder")
    package = _import_path(folder.resolve())
    sources = {path: path.relative_to(GO) for path in (GO / "kit").rglob("*.go")}
    sources |= {path: Path(path.name) for path in (DRIVERS / like).glob("*.go")}
    try:
        for source, relative in sources.items():
            if not source.name.endswith("_test.go") and _wanted(relative, like):
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                text = source.read_text(encoding="utf-8").replace('"vcspec/kit', f'"{package}/kit')
                (folder / relative).write_text(text, encoding="utf-8")
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
    console.output(f"Wrote the {like} driver as package {package}")


def _wanted(relative: Path, like: str) -> bool:
    return like != "volcano" or "upstream" not in relative.parts


def _import_path(folder: Path) -> str:
    for root in folder.parents:
        if (root / "go.mod").is_file():
            lines = (root / "go.mod").read_text(encoding="utf-8", errors="replace").splitlines()
            for words in map(str.split, lines):
                if words[:1] == ["module"] and words[1:]:
                    return f"{words[1].strip(chr(34))}/{folder.relative_to(root).as_posix()}"
    raise InputError(f"{folder}: not inside a Go module; no go.mod above it names one")
