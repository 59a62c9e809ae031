"""`python -m faults NAME` is a driver for the implementation with that fault."""

import sys

import click

from faults.fault import catalogue
from faults.target import FaultyTarget
from vcspec.targets.serve import serve

SERVABLE = [name for name, fault in catalogue().items() if not fault.race]


@click.command(help=__doc__)
@click.argument("name", type=click.Choice(SERVABLE), metavar="NAME")
def main(name: str) -> None:
    serve(FaultyTarget(catalogue()[name]), sys.stdin, sys.stdout)


main()
