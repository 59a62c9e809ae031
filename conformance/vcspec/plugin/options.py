"""From pytest's command line to the options of a run, which `vcspec run` reads for both."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click
import pytest

from vcspec.cli import run
from vcspec.errors import InputError
from vcspec.plugin import OPTIONS, REPEATED
from vcspec.runner.plan import RunOptions
from vcspec.text import printable


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(f"vcspec: {printable(str(error))}") from None


def run_options(config: pytest.Config, selectors: Sequence[str]) -> RunOptions:
    if config.getoption("--vcspec-target") is None:
        raise InputError("--vcspec-target: missing, so the other --vcspec options would do nothing")
    words = [f"--{n}={v}" for n in OPTIONS if (v := config.getoption(f"--vcspec-{n}")) is not None]
    words += [f"--{n}={v}" for n in REPEATED for v in config.getoption(f"--vcspec-{n}") or ()]
    try:
        given = run.command.make_context("run", words).params
    except click.UsageError as error:
        raise InputError(error.format_message().replace("'--", "'--vcspec-", 1)) from None
    del given["verbose"]
    given["timelines"] = any(report.startswith("html:") for report in given.pop("reports"))
    given.update(selectors=selectors, allow_partial=bool(config.option.vcspec_allow_partial))
    given["jobs"] = max(len(config.getoption("tx", None) or ()), 1)
    return RunOptions.of(**given, project=config.rootpath)
