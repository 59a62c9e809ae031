"""vcspec stress"""

import click

from vcspec.cli import console, options
from vcspec.reports.files import Reports
from vcspec.reports.formats import as_json
from vcspec.stress import report
from vcspec.stress.run import run_stress

FORMATS = {"json": as_json}


@click.command("stress")
@click.option("--target", required=True, help="A Go target, or exec:COMMAND built on the Go kit.")
@click.option(
    "--rounds",
    type=click.IntRange(1, 10**8),
    default=20_000,
    show_default=True,
    help="How many fresh queues to race.",
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**63 - 1),
    default=0,
    show_default=True,
    help="Chooses the calls, but not how they interleave.",
)
@click.option("--race", is_flag=True, help="Also run Go's race detector. Its first build is slow.")
@options.reports(help=", ".join(FORMATS))
@options.timeout
def command(
    target: str, rounds: int, seed: int, race: bool, reports: tuple[str, ...], timeout: float
) -> None:
    """Race workers, events and updates against a real queue.

    Checks that no pod is lost, handed out twice or left waiting, and that nothing stays in flight.
    Each finding comes with the history of calls that led to it.

    \b
    Examples:
      vcspec stress --target volcano
      vcspec stress --target kubernetes-1.34 --race
      vcspec stress --target exec:./my-driver --rounds 200000 --report json:stress.json
    """
    files = Reports(reports, FORMATS)
    with console.Progress() as progress:
        run = run_stress(
            target, rounds, seed, race, timeout, lambda n: progress(f"{n} of {rounds} rounds")
        )
    options.conclude(run, report.render(run), files, run.exit_code)
