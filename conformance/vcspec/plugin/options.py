"""From pytest's command line to the options of a run."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import BaseModel, Field, ValidationError

from vcspec.base.values import Duration
from vcspec.errors import InputError
from vcspec.requirements import Level
from vcspec.runner.plan import RunOptions
from vcspec.targets.base import TargetSpec
from vcspec.text import printable
from vcspec.validation import cause_of


class _Given(BaseModel):
    target: str
    level: Level = "exact"
    late: Duration | None = None
    profile: str | None = None
    known_failures: Path | None = None
    timeout: Annotated[float, Field(gt=0, le=86_400)] = TargetSpec.timeout
    set: list[str] = []
    report: list[str] = []
    allow_partial: bool = False


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise pytest.UsageError(f"vcspec: {printable(str(error))}") from None


def run_options(config: pytest.Config, selectors: Sequence[str]) -> RunOptions:
    written = {name: config.getoption(f"vcspec_{name}") for name in _Given.model_fields}
    try:
        given = _Given(**{name: value for name, value in written.items() if value is not None})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = cause_of(error)
        if error["type"] == "missing":
            cause = "missing, so the other --vcspec options would do nothing"
        raise InputError(f"--vcspec-{error['loc'][0]}: {cause}") from None
    return RunOptions.of(
        **given.model_dump(exclude={"set", "report"}),
        settings=given.set,
        selectors=selectors,
        jobs=max(len(config.getoption("tx", None) or ()), 1),
        timelines=any(report.startswith("html:") for report in given.report),
        project=config.rootpath,
    )
