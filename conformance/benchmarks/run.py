"""Runs the benchmarks, or those NAMED. Exits 1 if one misses its goal. Use an idle machine."""

import subprocess
import sys
from pathlib import Path

import click

BENCHMARKS = (
    "cases",
    "own_tests",
    "generation",
    "exhaustive",
    "diff",
    "model_scale",
    "case_scale",
    "explain_scale",
    "live",
)


@click.command(help=__doc__)
@click.argument("named", nargs=-1, type=click.Choice(BENCHMARKS))
def main(named: tuple[str, ...]) -> None:
    missed = []
    for name in named or BENCHMARKS:
        print(f"== {name}", flush=True)
        # Each in a process of its own, so that none counts another's memory.
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode:
            missed.append(name)
    if missed:
        sys.exit(f"missed or not run: {', '.join(missed)}")


if __name__ == "__main__":
    main()
