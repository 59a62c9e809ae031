"""vcspec clean"""

import importlib
from importlib.metadata import entry_points

import click

from vcspec.cli import console
from vcspec.errors import InputError
from vcspec.targets.base import TargetSpec
from vcspec.text import one_line


@click.command("clean")
@click.argument("target", metavar="cluster:CONTEXT")
@click.option("--kubeconfig", metavar="FILE", help="[default: $KUBECONFIG, else ~/.kube/config]")
def command(target: str, kubeconfig: str | None) -> None:
    """Remove what a killed run left in a cluster.

    That is everything that vcspec created and labelled there. A run that is still going on in that
    cluster loses its objects, and ends with status 3.

    \b
    Example:
      vcspec clean cluster:staging
    """
    if target.partition(":")[0] != "cluster":
        raise InputError(f"'{target}': write cluster:CONTEXT; other targets leave no objects")
    # e2e builds on this package, so it is found by entry point and never imported by name.
    live = importlib.import_module(entry_points(group="vcspec.targets")["cluster"].module)
    spec = TargetSpec(target, settings={"kubeconfig": [kubeconfig]} if kubeconfig else {})
    lines = [f"removed {one_line(name)}" for name in live.clean(spec)]
    console.output("\n".join(lines) or "nothing to remove")
