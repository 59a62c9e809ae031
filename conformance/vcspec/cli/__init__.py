"""The command line."""

import importlib
import signal
import sys
import traceback
from typing import Any

import click

from vcspec.cli import console
from vcspec.errors import TargetError, VcspecError
from vcspec.reports.files import remove_old
from vcspec.supervisor import supervise

# Each is a module here, imported on demand so that no command pays for another's libraries.
COMMANDS = ["run", "trace", "fuzz", "diff", "gate", "profile", "stress", "explain"]
COMMANDS += ["list", "schema", "kit", "clean", "serve"]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"vcspec.cli.{cmd_name}").command
        return command

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """As a program of its own. A driver's end is for its runner to judge."""
        targets = (word.removeprefix("--target=") for word in sys.argv)
        if sys.argv[1:2] == ["serve"] or not any(name.startswith("python:") for name in targets):
            return self.main(*args, **kwargs)
        conclude = supervise()
        try:
            return self.main(*args, **kwargs)
        except SystemExit as end:
            *_, (frame, _) = traceback.walk_tb(end.__traceback__)
            # A signal handler of the class may call sys.exit at any moment.
            if frame.f_globals["__name__"].startswith(("click.", "vcspec.")):
                conclude(int(end.code or 0))
            raise

    def main(self, *args: Any, **kwargs: Any) -> Any:
        console.prepare()
        try:
            return super().main(*args, **kwargs)
        except (VcspecError, OSError) as error:
            # Left to Python, a full disk would be status 1, which is a verdict.
            console.complain(str(error))
            sys.exit(error.exit_code if isinstance(error, VcspecError) else TargetError.exit_code)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing and set(ctx.help_option_names).isdisjoint(args):
            remove_old(args, "--report")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        # A cancelled CI job or a closed terminal cleans up just as Ctrl-C does.
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), signal.default_int_handler)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            console.complain("interrupted")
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
    Exit status: 0 conforms, 1 does not or is partial, 2 bad usage or input, 3 could not be run.
    """
