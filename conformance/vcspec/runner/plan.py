"""What a run is to do: its options, and all that they name, read before anything starts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vcspec.base.values import format_duration
from vcspec.cases.case import Case
from vcspec.cases.loader import as_argument, select_cases
from vcspec.errors import InputError
from vcspec.requirements import Level
from vcspec.runner.known import KnownFailure, load_known_failures, shipped_list
from vcspec.targets.base import TargetSpec
from vcspec.targets.profiles import own_defects, profile_file
from vcspec.targets.registry import is_live
from vcspec.text import command_line
from vcspec_reference.rules.history import DEFAULT_LATE


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    spec: TargetSpec
    selectors: Sequence[str] = ()
    keyword: str = ""
    level: Level = "exact"
    late: int = DEFAULT_LATE  # ms
    allow_partial: bool = False
    known_failures: Path | None = None
    jobs: int = 1
    timelines: bool = False
    project: Path | None = None  # under pytest: the folder from which its own cases take their ids


def parse_settings(arguments: Iterable[str]) -> dict[str, list[str]]:
    settings: dict[str, list[str]] = {}
    for argument in arguments:
        name, equals, value = argument.partition("=")
        if not equals:
            raise InputError(f"--set {argument}: write NAME=VALUE")
        settings.setdefault(name, []).append(value)
    return settings


@dataclass(frozen=True)
class Plan:
    options: RunOptions
    cases: list[Case]
    known: Mapping[str, KnownFailure]
    shipped: Mapping[str, KnownFailure]  # what `known` is unless the options name a file

    @classmethod
    def of(cls, options: RunOptions) -> "Plan":
        name = options.spec.name
        if options.jobs > 1 and is_live(name):
            raise InputError(
                "-n (--jobs) is not for live targets, which run cases side by side themselves"
            )
        cases = select_cases(options.selectors)
        shipped = load_known_failures(path) if (path := shipped_list(name)) else {}
        if profile_file(options.spec.profile):
            # Known failures follow from its defects, but no model knows where real code races.
            defects = own_defects(options.spec.profile)
            shipped = {case: e for case, e in shipped.items() if e.racy and e.trait in defects}
        known = load_known_failures(options.known_failures) if options.known_failures else shipped
        return cls(options, cases, known, shipped)

    def replay(self, case: Case) -> str:
        """The command that gives this case the same result."""
        options, spec = self.options, self.options.spec
        listed = self.known.get(case.id) != self.shipped.get(case.id)
        # An entry goes by the id, which for an own case depends on the folder that was named.
        own = listed and case.selector != case.id
        words = ["vcspec", "run", f"{as_argument(case.path)}::{case.id}" if own else case.selector]
        for option, value, default in [
            ("--target", spec.name, "reference"),
            ("--level", options.level, RunOptions.level),
            ("--late", format_duration(options.late), format_duration(DEFAULT_LATE)),
            ("--profile", spec.profile, None),
            ("--known-failures", options.known_failures if listed else None, None),
            ("--timeout", f"{spec.timeout:g}", f"{TargetSpec.timeout:g}"),
        ]:
            words += [option, str(value)] if value != default else []
        for name, values in spec.settings.items():
            words += [word for value in values for word in ("--set", f"{name}={value}")]
        return command_line(words)
