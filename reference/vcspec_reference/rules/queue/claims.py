"""The pods that a queue may hand out, and the time by which it owes each."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from vcspec_reference.rules.queue.wants import Version


class Cause(StrEnum):
    """Why a pod is owed. Each value completes "since it ..."."""

    ADDED = "was added"
    ERROR = "was returned after an error"
    EVENT = "had an event that its rejector wants"
    ACTIVATED = "was activated"
    REJECTED = "was rejected"
    UNGATED = "was admitted by every gate"
    GATE_EVENT = "had an event that its open gate wants"


@dataclass(eq=False)
class Claim:
    """One Add or return of a pod, which one Pop uses up."""

    pod: str
    owed: bool  # if not, the queue is free to hand it out or to have dropped it
    version: Version | None  # what must come out, where only one thing may
    admitted: bool  # at some moment no gate refused it
    gates: set[str]  # those that may have refused it, and have had no reason to be asked again
    woken: bool = False  # nothing but a gate or a backoff may keep it waiting
    rejectors: frozenset[str] = frozenset()
    spreads: bool = False  # PodTopologySpread rejected it
    retry_of: "Attempt | None" = None
    cause: Cause = Cause.ADDED
    since: int = 0
    due: int | None = None
    ticket: int = -1  # of its one valid entry in the agenda


@dataclass(eq=False)
class Attempt:
    """From a Pop until the pod is returned, which may be after Done."""

    index: int  # of the moment of the Pop
    version: Version | None
    stale: bool  # it may still carry old rejectors, which make an error a rejection
    loose: bool  # the queue may have lost sight of it, or dropped it for good
    heard: dict[str, Cause] = field(default_factory=dict)  # by plugin: news for this pod alone
    spread: set[str] = field(default_factory=set)  # likewise, if PodTopologySpread rejects it
    erred: bool = False
    returned: int = 0  # the time


class Agenda:
    """Claims by their deadline, and then those that must be ready by their priority."""

    def __init__(self, excused: Callable[[Claim], bool]) -> None:
        """An `excused` claim is dropped, and must be entered again when its excuse ends."""
        self._excused = excused
        self._tickets = itertools.count()
        self._coming: list[tuple[int, int, Claim]] = []
        self._ready: dict[str | None, list[tuple[int, int, Claim]]] = defaultdict(list)
        self._overdue: list[tuple[int, Claim]] = []

    def enter(self, claim: Claim) -> None:
        """In place of its earlier entry."""
        claim.ticket = next(self._tickets)
        if claim.owed and claim.due is not None:
            heapq.heappush(self._coming, (claim.due, claim.ticket, claim))

    def _stands(self, ticket: int, claim: Claim) -> bool:
        return claim.owed and claim.ticket == ticket and not self._excused(claim)

    def reach(self, time: int) -> None:
        """The claims that are due by then must be ready from now on."""
        while self._coming and self._coming[0][0] <= time:
            _, ticket, claim = heapq.heappop(self._coming)
            self._overdue.append((ticket, claim))
            if version := claim.version:
                heapq.heappush(self._ready[version.urgency], (-version.priority, ticket, claim))

    def outranking(self, version: Version) -> str | None:
        """A ready pod of higher priority. Only some queues rank by urgency, so it has the same."""
        ready = self._ready[version.urgency]
        while ready and not self._stands(*ready[0][1:]):
            heapq.heappop(ready)
        return ready[0][2].pod if ready and -ready[0][0] > version.priority else None

    def take_ready(self) -> list[Claim]:
        """Each is given once."""
        overdue, self._overdue = self._overdue, []
        return [claim for ticket, claim in overdue if self._stands(ticket, claim)]
