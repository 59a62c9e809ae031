"""The options that several commands share, and the files that they ask for."""

import sys
from functools import partial
from pathlib import Path
from typing import NoReturn, get_args

import click

from vcspec.base.values import format_duration, not_negative, parse_duration
from vcspec.cli import console
from vcspec.errors import InputError
from vcspec.reports.files import Found, Reports
from vcspec.requirements import Level
from vcspec.targets.registry import is_live
from vcspec_reference.profiles import PROFILES
from vcspec_reference.rules.history import DEFAULT_LATE

level = click.option(
    "--level",
    type=click.Choice(get_args(Level)),
    default="exact",
    show_default=True,
    help="core: is it correct?  exact: does it also do just what its profile's version does?",
)
late = click.option(
    "--late",
    metavar="DURATION",
    show_default=f"{format_duration(DEFAULT_LATE)}, and longer on a live target",
    type=lambda text: not_negative(parse_duration(text)),
    help="How long after it is due a thing may happen, at the core level or on a live target.",
)
allow_partial = click.option(
    "--allow-partial", is_flag=True, help="Pass although it withholds what a guarantee needs."
)
keyword = click.option(
    "-k", "keyword", metavar="EXPR", default="", help="Select by case id or requirement."
)
profile = click.option(
    "--profile",
    metavar="NAME_OR_FILE",
    help=f"The version to hold it to: {', '.join(PROFILES)}, or a file from 'vcspec profile'."
    "  [default: the one that the target names, else volcano]",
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
jobs = click.option("-n", "--jobs", type=click.IntRange(1, 64), default=1, help="Worker processes.")
settings = click.option(
    "--set", "settings", metavar="NAME=VALUE", multiple=True, help="For live targets."
)
known_failures = partial(
    click.option, "--known-failures", type=click.Path(path_type=Path), metavar="FILE"
)
reports = partial(click.option, "--report", "reports", metavar="FORMAT:FILE", multiple=True)
race = click.option("--race", is_flag=True, help="Also run Go's race detector. It builds slowly.")


def require_virtual_time(*targets: str) -> None:
    for name in filter(is_live, targets):
        command = click.get_current_context().info_name
        raise InputError(
            f"{command} needs virtual time, which the live target {name} does not have"
        )


def conclude(found: Found, text: str, files: Reports[Found], status: int) -> NoReturn:
    try:
        console.show(text)
    finally:  # a pager may hold up the text until someone interrupts
        unwritten = files.write(found)
    for cause in unwritten:
        console.complain(cause)
    sys.exit(status or (InputError.exit_code if unwritten else 0))
