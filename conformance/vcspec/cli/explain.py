"""vcspec explain"""

import itertools
import json
import sys

import click

from vcspec.cli import console
from vcspec.errors import InputError
from vcspec.explain.answer import Answer
from vcspec.explain.inputs import Reader
from vcspec.explain.times import parse_time
from vcspec.text import one_line
from vcspec_reference.clock import WallClock, whole_second

_JSON_KEYS = ("namespace", "name", "collectable_at", "reason", "warnings")


@click.command("explain")
@click.argument("files", nargs=-1, metavar="FILE...")
@click.option("--now", metavar="TIME", help="Judge as of this time, as in 2025-03-01T12:00:00Z.")
@click.option(
    "-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True
)
def command(files: tuple[str, ...], now: str | None, output: str) -> None:
    """Say when each Volcano Job will be deleted, or why it will not.

    Each FILE holds manifests or kubectl's output, as YAML or JSON. With - or none, stdin is read.
    It exits 2 if a Job is invalid, after reporting all the others.

    \b
    Examples:
      vcspec explain job.yaml
      kubectl get vcjob -A -o json | vcspec explain - --output json
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("give a FILE, or pipe manifests in")
    try:
        moment = whole_second(WallClock().now()) if now is None else parse_time(now)
    except ValueError as error:
        raise InputError(f"--now: {error}") from None
    read = itertools.count(1)
    with console.Progress() as progress:
        reader = Reader(moment, on_job=lambda: progress(f"{next(read)} Jobs"))
        reader.read(files or ["-"])
    if output == "json":
        rows = [{key: getattr(answer, key) for key in _JSON_KEYS} for answer in reader.answers]
        console.output(json.dumps(rows, indent=2))
    elif reader.answers:
        console.output("\n".join(map(_in_words, reader.answers)))
    notes = [] if reader.answers or reader.errors else ["found no Volcano Job"]
    if reader.skipped:
        notes.append("skipped " + ", ".join(f"{n} {kind}" for kind, n in reader.skipped.items()))
    for note in [*notes, *reader.errors]:
        console.complain(one_line(note))
    sys.exit(InputError.exit_code if reader.errors else 0)


def _in_words(answer: Answer) -> str:
    when = f"collectable at {answer.collectable_at}: " if answer.collectable_at else ""
    lines = [f"{answer.namespace}/{answer.name}: {when}{answer.reason}"]
    lines += [f"  warning: {warning}" for warning in answer.warnings]
    return "\n".join(map(one_line, lines))
