"""What a run is to do: its options, and all that they name, read before anything starts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from vcspec.base.values import format_duration
from vcspec.cases.case import Case
from vcspec.cases.loader import as_argument, select_cases
from vcspec.errors import InputError
from vcspec.requirements import Level
from vcspec.runner.keywords import matching
from vcspec.runner.known import KnownFailures
from vcspec.targets.base import TargetSpec
from vcspec.targets.registry import is_live
from vcspec.text import command_line
from vcspec_reference.rules.history import DEFAULT_LATE


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    spec: TargetSpec
    selectors: Sequence[str] = ()
    keyword: str = ""
    level: Level = "exact"
    allow_partial: bool = False
    known_failures: Path | None = None
    jobs: int = 1
    fuzz_steps: int | None = None  # a search as `fuzz` makes it, in place of the short one
    timelines: bool = False
    project: Path | None = None  # under pytest: the folder from which its own cases take their ids

    @property
    def late(self) -> int:
        return DEFAULT_LATE if self.spec.late is None else self.spec.late

    @classmethod
    def of(
        cls,
        target: str,
        profile: str | None,
        timeout: float,
        settings: Iterable[str],
        late: int | None,
        **rest: Any,
    ) -> Self:
        """From options as a command line has them."""
        by_name: dict[str, list[str]] = {}
        for setting in settings:
            name, equals, value = setting.partition("=")
            if not equals:
                raise InputError(f"--set {setting}: write NAME=VALUE")
            by_name.setdefault(name, []).append(value)
        return cls(spec=TargetSpec(target, profile, timeout, by_name, late), **rest)

    def words(self, with_list: bool) -> Iterator[str]:
        """Those of a command line that bear on a case's result."""
        spec = self.spec
        for option, value, default in [
            ("--target", spec.name, "reference"),
            ("--level", self.level, RunOptions.level),
            ("--late", None if spec.late is None else format_duration(spec.late), None),
            ("--profile", spec.profile, None),
            ("--known-failures", self.known_failures if with_list else None, None),
            ("--timeout", f"{spec.timeout:g}", f"{TargetSpec.timeout:g}"),
        ]:
            yield from [option, str(value)] if value != default else []
        for name, values in spec.settings.items():
            yield from (word for value in values for word in ("--set", f"{name}={value}"))


@dataclass(frozen=True)
class Plan:
    options: RunOptions
    cases: list[Case]
    known: KnownFailures
    shipped: KnownFailures  # what `known` is unless the options name a file

    @classmethod
    def of(cls, options: RunOptions) -> "Plan":
        spec, listed = options.spec, options.known_failures
        if options.jobs > 1 and is_live(spec.name):
            raise InputError(
                "-n (--jobs) is not for live targets, which run cases side by side themselves"
            )
        cases = matching(select_cases(options.selectors), options.keyword)
        shipped = KnownFailures.of(spec)
        return cls(options, cases, KnownFailures.of(spec, listed) if listed else shipped, shipped)

    def replay(self, case: Case) -> str:
        """The command that gives this case the same result."""
        listed = self.known.entries.get(case.id) != self.shipped.entries.get(case.id)
        listed |= self.known.defects != self.shipped.defects
        # An entry goes by the id, which for an own case depends on the folder that was named.
        own = listed and case.selector != case.id
        selector = f"{as_argument(case.path)}::{case.id}" if own else case.selector
        return command_line(["vcspec", "run", selector, *self.options.words(listed)])
