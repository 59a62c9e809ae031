"""The command line."""

import importlib
import signal
from typing import Any

import click

from vcspec.errors import VcspecError
from vcspec.text import printable

# Imported on demand, so that no command pays for another's libraries.
COMMANDS = {
    "run": "vcspec.cli.run",
    "fuzz": "vcspec.cli.fuzz",
    "diff": "vcspec.cli.diff",
    "stress": "vcspec.cli.stress",
    "explain": "vcspec.cli.explain",
    "list": "vcspec.cli.listing",
    "schema": "vcspec.cli.schema",
    "kit": "vcspec.cli.kit",
    "clean": "vcspec.cli.clean",
    "serve": "vcspec.cli.serve",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(COMMANDS[cmd_name]).command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # A cancelled CI job or a closed terminal cleans up just as Ctrl-C does.
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except VcspecError as error:
            click.echo(f"vcspec: {printable(str(error))}", err=True)
            ctx.exit(error.exit_code)
        except KeyboardInterrupt:
            click.echo("vcspec: interrupted", err=True)
            ctx.exit(3)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="vcspec", message="vcspec %(version)s")
def main() -> None:
    """Check a Job TTL collector or a scheduling queue against an executable specification.

    \b
    Examples:
      vcspec run                              every case on the reference model
      vcspec run --target kubernetes-1.34     the same cases on upstream's Go code
      vcspec diff kubernetes-1.34 volcano     what behaves differently, and why

    \b
    Exit status: 0 conforms, 1 does not, 2 bad usage or input, 3 could not be run.
    """
