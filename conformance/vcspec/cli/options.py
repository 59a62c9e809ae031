"""Options that several commands share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import click

from vcspec.errors import InputError
from vcspec_reference.profiles import PROFILES

Found = TypeVar("Found")

profile = click.option(
    "--profile",
    type=click.Choice(list(PROFILES)),
    help="The version to hold it to.  [default: the one that the target names, else volcano]",
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(min=0, max=86_400, min_open=True),
    default=30.0,
    show_default=True,
    help="Seconds that a driver may take over one reply.",
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same scenarios."
)


@dataclass(frozen=True)
class Reports(Generic[Found]):
    """The files that `--report` asked for."""

    wanted: list[tuple[str, Path]]
    formats: Mapping[str, Callable[[Found], str]]

    @classmethod
    def parse(
        cls, arguments: Sequence[str], formats: Mapping[str, Callable[[Found], str]]
    ) -> "Reports[Found]":
        """Fails before the run, not after it, on a file that cannot be written."""
        wanted = []
        for argument in arguments:
            name, _, file = argument.partition(":")
            if name not in formats or not file:
                raise InputError(
                    f"--report {argument}: write FORMAT:FILE, with one of {', '.join(formats)}"
                )
            path = Path(file)
            existed = path.exists()
            write_file(path, "", "a")
            if not existed:
                path.unlink()
            wanted.append((name, path))
        return cls(wanted, formats)

    def __contains__(self, name: str) -> bool:
        return any(name == wanted for wanted, _ in self.wanted)

    def write(self, found: Found) -> None:
        for name, path in self.wanted:
            write_file(path, self.formats[name](found))


def write_file(path: Path, text: str, mode: str = "w") -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open(mode, encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
