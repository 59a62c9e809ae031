"""What the runner asks of anything that cases can be put to."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Mapping, Sequence, Set
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Self, TypeVar

from vcspec.base import Reply, Step
from vcspec.cases.case import Case, Scenario
from vcspec.requirements import is_guarantee
from vcspec_reference.rules.history import History

Outcome = TypeVar("Outcome")

# Performs one step, `expect` included, and answers with the state once things have settled.
Session = Callable[[Step], Reply]


@dataclass(frozen=True)
class TargetInfo:
    name: str
    version: str
    offers: Mapping[str, frozenset[str]]
    profile: str | None = None  # the one that it says it follows
    feature_gates: Mapping[str, bool] = field(default_factory=dict)
    why_not: Callable[[Scenario], str | None] = field(default=lambda scenario: None, compare=False)
    """Its own reason to leave a scenario out, where offers cannot say it or do not explain it."""
    real_time: bool = False
    """Its states lag between expectations. Unless it gives a `Recording`, few rules judge it."""
    records: Set[str] = frozenset()  # the subjects of which it does
    late: int | None = None  # ms, if it is the one that waits
    commit: str | None = None
    commands: Mapping[str, Sequence[str]] | None = None  # only a driver of the Go kit says
    is_class: bool = False  # a user's Python class, which has no hello


@dataclass(frozen=True)
class TargetSpec:
    """A target as the command line named it."""

    name: str
    profile: str | None = None
    timeout: float = 30.0  # seconds that a driver may take over one reply
    settings: Mapping[str, Sequence[str]] = field(default_factory=dict)  # --set, for live targets
    late: int | None = None  # ms, if --late was given: a live target has a default of its own


@dataclass(frozen=True)
class Brief(Scenario):
    """A scenario, and what it is played for. In real time, that decides what is waited for."""

    expects: bool = True  # its expectations will be judged
    exact: bool = True  # they may ask for one version's very delays
    by_rules: bool = False

    @classmethod
    def of(cls, case: Case, expects: bool = True) -> Self:
        exact = expects and not case.by_rules and not all(map(is_guarantee, case.covers))
        return cls(**vars(case.scenario), expects=expects, exact=exact, by_rules=case.by_rules)


@dataclass(frozen=True)
class Recording:
    """A scenario that was played in real time."""

    steps: list[Step]  # as far as it got, and then the closing steps
    replies: list[Reply]  # each as at the case's own time
    history: History  # what really happened, and when


class Target(ABC):
    """Anything that keeps it from answering is a TargetError."""

    info: TargetInfo

    @abstractmethod
    def session(self, scenario: Scenario) -> AbstractContextManager[Session]:
        """A fresh world, set up as `scenario.given` says."""

    def record(self, brief: Brief) -> Recording:
        """Plays it whole, in place of a session. Only for a subject that it `records`."""
        raise NotImplementedError

    def announce(self, steps: Sequence[Step]) -> None:  # noqa: B027
        """The open session's next steps, for a target that can work ahead."""

    def run_each(
        self, cases: Sequence[Case], run: Callable[[Case], Outcome]
    ) -> Generator[tuple[Case, Outcome], None, None]:
        """Runs every case. A target that waits in real time may reorder them and overlap them."""
        for case in cases:
            yield case, run(case)

    def close(self) -> None:  # noqa: B027
        """Ends whatever it started."""
