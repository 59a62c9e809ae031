"""What a subject may be given to control, and what follows for the cases that apply."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from readerwriterlock.rwlock import RWLockFair

from vcspec.target_api import Scenario, duration, needs
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.policies import PolicyFaults
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.component import Switch
from vcspec_e2e.subjects.interceptor import Interceptor

LONGEST_CASE = 35_000  # ms: time enough for a backoff to reach its bound
_NO_PROXY = "only a proxy before the component can stall or count calls, or hold back a watch"


@dataclass(frozen=True)
class Controls:
    """Over one component. A cluster gives those that it has, and for the rest the reason."""

    switch: Switch | None = None
    log: Callable[[str], list[Call]] | None = None  # its calls in a namespace, as they came
    faults: Interceptor | PolicyFaults | None = None
    sets_workers: bool = True
    with_job_controller: Switch | None = None  # starts a collector so that Jobs run as well
    another: Callable[[str], "Controls"] | None = None  # makes one more of it, by that name
    missing: Mapping[str, str] = field(default_factory=dict)  # by the offer that is not made

    @property
    def interceptor(self) -> Interceptor | None:
        return self.faults if isinstance(self.faults, Interceptor) else None

    def without(self, reason: str, *offers: str) -> "Controls":
        return replace(self, missing={**self.missing, **dict.fromkeys(offers, reason)})


class LiveSubject:
    """A subject of a cluster, as all the cases of a run see it."""

    name: ClassVar[str]
    side_by_side: int
    doubts: ClassVar[tuple[bool, ...]] = (False, False, False)
    """A delay is a verdict once this many attempts show it. Each says whether it runs alone."""
    proxied: ClassVar[Iterable[str]] = ()  # the offers that take a proxy

    def __init__(self, run: LiveRun, controls: Controls, offers: Iterable[str]) -> None:
        if not controls.interceptor:
            controls = controls.without(_NO_PROXY, *self.proxied)
        self.run, self.controls = run, controls
        offered = {"long-waits", *offers, *self.proxied, *["api-log"] * bool(controls.log)}
        self.offers = frozenset(offered - controls.missing.keys())
        self.proven_late = False  # so that one attempt will do from now on
        self.turns = RWLockFair()  # a case that runs alone holds it as the writer

    def why_not(self, scenario: Scenario) -> str | None:
        """A reason to leave it out that says more than the offers do."""
        if lacking := needs(scenario) - self.offers:
            return next((why for of, why in self.controls.missing.items() if of in lacking), None)
        if duration(scenario) > LONGEST_CASE:
            return f"it would take over {LONGEST_CASE // 1000} s of real time"
        return self.obstacle(scenario)

    def obstacle(self, scenario: Scenario) -> str | None:
        """To a scenario of which every need is offered."""
        return None

    def runs_alone(self, scenario: Scenario) -> bool:
        return False
