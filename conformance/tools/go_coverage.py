"""Statement coverage of the real Kubernetes queue and TTL controller by the cases."""

import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path, PurePosixPath

import click

from vcspec.cases.case import Case
from vcspec.cases.loader import builtin_cases
from vcspec.errors import TargetError
from vcspec.runner.execute import run_case
from vcspec.targets import gobuild
from vcspec.targets.driver import DriverTarget
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES

TARGET = "kubernetes-1.34"
QUEUE = "k8s.io/kubernetes/pkg/scheduler/backend/queue"
COLLECTOR = "k8s.io/kubernetes/pkg/controller/ttlafterfinished"
LEFT_OUT = ("nominator.go", "testing.go")  # Volcano's copy has no nominator
FLOOR = 0.9


@dataclass(frozen=True)
class Block:
    """A run of statements with no branch, as Go's cover profile lists them."""

    file: PurePosixPath
    line: int
    statements: int
    reached: bool


@dataclass(frozen=True)
class Coverage:
    reached: int
    statements: int

    @property
    def share(self) -> float:
        return self.reached / self.statements

    def __str__(self) -> str:
        return f"{self.share:.1%} ({self.reached} of {self.statements} statements)"


def read_profile(profile: Path) -> list[Block]:
    """Reads the text format of `go test -coverprofile` and `go tool covdata textfmt`."""
    counts: dict[tuple[str, int], int] = defaultdict(int)
    for row in profile.read_text().splitlines()[1:]:
        place, size, count = row.rsplit(" ", 2)
        counts[place, int(size)] += int(count)
    blocks = []
    for (place, statements), total in counts.items():
        file, span = place.rsplit(":", 1)
        blocks.append(Block(PurePosixPath(file), int(span.split(".")[0]), statements, total > 0))
    return blocks


def counted(blocks: Iterable[Block], package: str) -> list[Block]:
    return [b for b in blocks if str(b.file.parent) == package and b.file.name not in LEFT_OUT]


def coverage_of(blocks: Iterable[Block], package: str) -> Coverage:
    own = counted(blocks, package)
    if not own:
        raise TargetError(f"the cover profile says nothing about {package}")
    return Coverage(sum(b.statements for b in own if b.reached), sum(b.statements for b in own))


def ends_in_known_crash(case: Case) -> bool:
    """A process that crashes takes the counters of all its cases with it."""
    profile = PROFILES[TARGET]
    return bool(run_case(case, ReferenceTarget(profile), profile).died)


def measure(cases: Sequence[Case]) -> list[Block]:
    """Runs the cases on a driver that is built with counters."""
    # Go writes no counters unless the main package, ".", has some too.
    driver = gobuild.driver(TARGET, ["-cover", f"-coverpkg=.,{QUEUE},{COLLECTOR}"])
    with tempfile.TemporaryDirectory() as folder:
        with closing(DriverTarget([str(driver)], 30, {"GOCOVERDIR": folder})) as target:
            for case in filterfalse(ends_in_known_crash, cases):
                result = run_case(case, target, PROFILES[TARGET])
                if result.broke_off or result.died:
                    raise TargetError(f"{case.id}: {result.reason}")
        profile = Path(folder) / "profile.txt"
        subprocess.run(
            ["go", "tool", "covdata", "textfmt", f"-i={folder}", f"-o={profile}"],
            cwd=gobuild.DRIVERS / TARGET,  # so that the toolchain is the one that built it
            env={**os.environ, "GOWORK": "off"},
            check=True,
        )
        return read_profile(profile)


@click.command(help=__doc__)
@click.option("--missed", is_flag=True, help="List the blocks that no case reaches.")
def main(missed: bool) -> None:
    try:
        blocks = measure(builtin_cases())
        figures = {package: coverage_of(blocks, package) for package in (QUEUE, COLLECTOR)}
    except (TargetError, OSError, subprocess.CalledProcessError) as error:
        click.echo(f"ERROR {error}", err=True)
        sys.exit(3)
    for package, coverage in figures.items():
        click.echo(f"{package}: {coverage}")
        for block in counted(blocks, package):
            if missed and not block.reached:
                click.echo(f"  {block.file.name}:{block.line} ({block.statements})")
    if any(coverage.share < FLOOR for coverage in figures.values()):
        sys.exit(f"Each package must reach {FLOOR:.0%}.")


if __name__ == "__main__":
    main()
