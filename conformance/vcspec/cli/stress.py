"""vcspec stress"""

import click

from vcspec.cli import console, options
from vcspec.engine.verdict import exit_status
from vcspec.reports.files import Reports
from vcspec.reports.formats import as_json, page
from vcspec.stress import Racer

FORMATS = {"json": as_json}


@click.command("stress")
@click.option("--target", required=True, help="A Go target, or exec:COMMAND built on the Go kit.")
@click.option(
    "--rounds",
    type=click.IntRange(1, 10**8),
    default=20_000,
    show_default=True,
    help="How many fresh queues to race. Each 25 add a scheduler.",
)
@options.seed
@options.race
@options.reports(help=", ".join(FORMATS))
@options.timeout
def command(
    target: str, rounds: int, seed: int, race: bool, reports: tuple[str, ...], timeout: float
) -> None:
    """Race workers, events and updates against a real queue, and a real agent scheduler.

    Each new finding comes with the history of calls that led to it. The seed chooses the calls,
    but not how they interleave.

    \b
    Examples:
      vcspec stress --target volcano
      vcspec stress --target kubernetes-1.34 --race
      vcspec stress --target exec:./my-driver --rounds 200000 --report json:stress.json
    """
    files = Reports(reports, FORMATS)
    with console.Progress() as progress:
        run = Racer(target, race, timeout).race(rounds, seed, progress)
    options.conclude(run, page("stress.txt", run=run), files, exit_status(run.verdict))
