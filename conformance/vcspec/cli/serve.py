"""vcspec serve"""

import sys
from contextlib import redirect_stdout

import click

from vcspec.cli import options
from vcspec.errors import InputError
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import open_target
from vcspec.targets.serve import serve


@click.command("serve")
@options.profile
@click.option("--target", default="reference", help="python:MODULE:NAME serves your own class.")
def command(profile: str | None, target: str) -> None:
    """Be a driver for the reference model, on stdin and stdout.

    \b
    Example:
      vcspec run --target 'exec:vcspec serve --profile kubernetes-1.36'
    """
    if target != "reference" and not target.startswith("python:"):
        raise InputError(f"serve takes reference or python:MODULE:NAME, not {target}")
    replies = sys.stdout
    with redirect_stdout(sys.stderr), open_target(TargetSpec(target, profile)) as served:
        serve(served, sys.stdin, replies)
