"""What the cluster target asks of a subject, and what a subject may be given to control."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Protocol

from vcspec.target_api import Scenario
from vcspec_e2e.kube.calls import CallLog, Faults
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.probe import Probe


class Switch(Protocol):
    """Starts and stops a component."""

    @property
    def sets_workers(self) -> bool: ...
    def start(self, workers: int | None) -> None: ...
    def stop(self) -> None: ...


@dataclass(frozen=True)
class Controls:
    """Over one component. A cluster gives those that it has, and for the rest the reason."""

    switch: Switch | None = None
    log: CallLog | None = None
    faults: Faults | None = None
    missing: Mapping[str, str] = field(default_factory=dict)  # by the offer that is not made


class LiveSubject(ABC):
    side_by_side: ClassVar[int]
    offers: frozenset[str]
    probes: list[Probe]

    @abstractmethod
    def attempt(self, scenario: Scenario, lead: int) -> Attempt: ...

    @abstractmethod
    def why_not(self, scenario: Scenario) -> str | None:
        """A reason to leave it out that says more than the offers do."""

    def runs_alone(self, scenario: Scenario) -> bool:
        return False


def first_reason(reasons: Mapping[str, str], needed: frozenset[str]) -> str | None:
    return next((reason for offer, reason in reasons.items() if offer in needed), None)
