"""Runs `vcspec run ARGS` RUNS times. Fails unless every run conforms, with the same results."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import click


def results(arguments: tuple[str, ...]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [sys.executable, "-m", "vcspec", "run", *arguments, "--report", f"json:{report}"]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"a run exited {done.returncode}:\n{done.stdout}{done.stderr}")
        return [case | {"seconds": None} for case in json.loads(report.read_text())["cases"]]


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.argument("runs", type=click.IntRange(2))
@click.argument("args", nargs=-1, type=click.UNPROCESSED)
def main(runs: int, args: tuple[str, ...]) -> None:
    first = results(args)
    for number in range(2, runs + 1):
        if changed := [
            new["id"] for old, new in zip(first, results(args), strict=True) if old != new
        ]:
            sys.exit(f"run {number} differs from the first in {', '.join(changed)}")
    ran = sum(case["outcome"] != "not_applicable" for case in first)
    click.echo(f"{runs} runs of {ran} cases agree")


if __name__ == "__main__":
    main()
