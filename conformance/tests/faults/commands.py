"""Puts a faulty implementation before the commands that users run."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from click.testing import CliRunner

from faults.fault import Fault
from faults.target import FaultyTarget
from vcspec.cases.loader import BUILT_IN, builtin_cases
from vcspec.cli import main
from vcspec.targets import registry
from vcspec.targets.base import Target
from vcspec.targets.reference import ReferenceTarget


@contextmanager
def named(**targets: Target) -> Iterator[None]:
    """Lets a command take these targets by their names."""
    with mock.patch.object(registry, "_create", lambda spec: targets[spec.name]):
        yield


def vcspec(*arguments: str) -> int:
    return CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code


def under_pytest(*arguments: str) -> int:
    alone = ["-c", "/dev/null", "--rootdir=.", "-p", "no:cacheprovider", "-p", "vcspec.plugin"]
    with redirect_stdout(StringIO()):
        return pytest.main([*alone, "--disable-plugin-autoload", "-s", *arguments])


def diff(base: str, candidate: str, cases: Sequence[str]) -> tuple[int, set[str]]:
    """With the id of each difference."""
    with TemporaryDirectory() as folder:
        report = Path(folder, "diff.json")
        only = ["--generated-only", "--steps=0", *(f"--cases={case}" for case in cases)]
        status = vcspec("diff", base, candidate, *only, f"--report=json:{report}")
        return status, {each["id"] for each in json.loads(report.read_text())["differences"]}


def not_red(fault: Fault) -> list[str]:
    """The commands that miss it, in the cases that cover the requirement which it breaks.

    For a defect that the model can play, `diff` must also name its gain and its fix.
    """
    cases = [BUILT_IN + case.id for case in builtin_cases() if fault.breaks in case.covers]
    faulty = FaultyTarget(fault)
    with named(faulty=faulty, sound=ReferenceTarget(faulty.specification)):
        status, found = diff("sound", "faulty", cases)
        red = {
            "run": vcspec("run", *cases, "--target=faulty") == 1,
            "pytest": under_pytest(*cases, "--vcspec-target=faulty") == 1,
            "diff": status == 1 and bool(found),
        }
        if fault.defect:
            red["diff, as gained"] = f"gained:{fault.defect}" in found
            red["diff, as fixed"] = f"fixed:{fault.defect}" in diff("faulty", "sound", cases)[1]
    return [command for command in red if not red[command]]
