"""By when each queued pod must be ready, and why."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from vcspec_reference.rules.history import Moment
from vcspec_reference.rules.outages import name_of
from vcspec_reference.rules.queue.entries import Entries, Entry, Flight
from vcspec_reference.rules.queue.limits import rescue_limit, retry_limit
from vcspec_reference.rules.queue.wants import (
    EVERYONE,
    Version,
    has_affinity,
    wanting,
    wanting_update,
)


class Cause(StrEnum):
    """Why a pod is owed. Each value completes "since it ..."."""

    ADDED = "was added"
    ERROR = "was returned after an error"
    EVENT = "had an event that its rejector wants"
    ACTIVATED = "was activated"
    REJECTED = "was rejected"
    UNGATED = "was admitted by every gate"
    GATE_EVENT = "had an event that its open gate wants"


@dataclass(eq=False, slots=True)
class Wait:
    """What stands between an entry and a Pop."""

    entry: Entry
    rejectors: frozenset[str] = frozenset()
    spreads: bool = False  # PodTopologySpread rejected it
    woken: bool = False  # nothing but a gate or a backoff may keep it waiting
    cause: Cause = Cause.ADDED
    since: int = 0
    due: int | None = None
    ticket: int = -1  # of its one valid place in the heaps


class Deadlines:
    """`_on_VERB` follows each verb, once the entries have."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.entries = Entries(given)
        self.waits: dict[Entry | None, Wait] = {}
        self._given, self._retry, self._rescue = given, retry_limit(given), rescue_limit(given)
        self._heard_at: dict[str, int] = {}  # by plugin, the last event that it wants for any pod
        self._listeners: dict[str, set[str]] = defaultdict(set)  # by plugin
        self._heard: dict[Flight, dict[str, Cause]] = defaultdict(dict)  # news for that pod alone
        self._spread: dict[Flight, set[str]] = defaultdict(set)  # if PodTopologySpread rejects it
        self._tickets = itertools.count()
        self._coming: list[tuple[int, int, Wait]] = []
        self._ready: dict[str | None, list[tuple[int, int, Wait]]] = defaultdict(list)
        self._overdue: list[tuple[int, Wait]] = []

    def follow(self, moment: Moment) -> None:
        entries, pod = self.entries, moment.arguments.get("pod", "")
        self._now, self._index, self._old = moment.time, moment.index, entries.versions.get(pod)
        held = entries.held[name := name_of(pod)]
        flying = len(held)
        entries.follow(moment)
        if len(held) < flying:  # a queue may have held a successor back until now
            self._put_off(self._wait(entries.newest.get(name, "")))
        if follow := getattr(self, f"_on_{moment.verb}", None):
            follow(**moment.arguments)

    # The pods that must be ready.

    def reach(self, time: int) -> None:
        """Those that are due by then must be ready from now on."""
        while self._coming and self._coming[0][0] <= time:
            _, ticket, wait = heapq.heappop(self._coming)
            self._overdue.append((ticket, wait))
            if version := wait.entry.version:
                heapq.heappush(self._ready[version.urgency], (-version.priority, ticket, wait))

    def first_ready(self, urgency: str | None) -> Entry | None:
        """Of the highest priority, and waiting longest. Only some queues rank by urgency."""
        ready = self._ready[urgency]
        while ready and not self._stands(*ready[0][1:]):
            heapq.heappop(ready)
        return ready[0][2].entry if ready else None

    def take_overdue(self) -> list[Wait]:
        overdue, self._overdue = self._overdue, []
        return [wait for ticket, wait in overdue if self._stands(ticket, wait)]

    def _stands(self, ticket: int, wait: Wait) -> bool:
        excused = self.entries.held[name_of(wait.entry.pod)]
        return wait.entry.owed and wait.ticket == ticket and not excused

    def _schedule(self, wait: Wait) -> None:
        wait.ticket = next(self._tickets)
        if wait.entry.owed and wait.due is not None:
            heapq.heappush(self._coming, (wait.due, wait.ticket, wait))

    def _wait(self, pod: str) -> Wait | None:
        return self.waits.get(self.entries.queued.get(pod))

    def _put_off(self, wait: Wait | None) -> None:
        if wait and wait.due is not None:
            wait.due = max(wait.due, self._now)
            self._schedule(wait)

    def _owe(self, wait: Wait, cause: Cause, within: int) -> None:
        """The earliest deadline stands, and a pod that a gate refuses has none."""
        due = self._now + within
        if not self.entries.closed_gates[wait.entry.pod] and (wait.due is None or due < wait.due):
            wait.cause, wait.since, wait.due = cause, self._now, due
            self._schedule(wait)

    def _wake(self, wait: Wait, cause: Cause, within: int) -> None:
        """A pod that may be gated waits for that gate's own event, or for its rescue."""
        wait.woken = True
        self._owe(wait, *((Cause.UNGATED, self._rescue) if wait.entry.gates else (cause, within)))

    # Pods are queued.

    def _on_add(self, pod: str, **_: Any) -> None:
        """A second Add need not end a wait."""
        if (entry := self.entries.queued[pod]) in self.waits:
            self._put_off(self.waits[entry])
        else:
            self._wake(self.waits.setdefault(entry, Wait(entry)), Cause.ADDED, 0)

    _on_update_without_old = _on_add

    def _on_update(self, pod: str, **_: Any) -> None:
        entries = self.entries
        plugins = wanting_update(self._given, self._old or Version(), entries.versions[pod])
        if pod in entries.flights and self._given["features"]["SchedulerQueueingHints"]:
            self._heard[entries.flights[pod]] |= dict.fromkeys(plugins, Cause.EVENT)
        if entries.in_flight(pod):
            return
        if not (wait := self._wait(pod)):
            self._on_add(pod)
        elif wait.entry.owed:
            self._schedule(wait)
            self._hear(wait, plugins)

    def _on_fail(self, pod: str, rejectors: list[str], pending: list[str]) -> None:
        entry = self.entries.queued.get(pod)
        if not entry or entry in self.waits or not (flight := entry.retry_of):
            return
        named = frozenset([*rejectors, *pending])
        wait = self.waits[entry] = Wait(entry, named, "PodTopologySpread" in rejectors)
        if cause := Cause.ERROR if flight.erred else self._news_of(flight, wait):
            self._wake(wait, cause, self._retry)
        else:
            self._owe(wait, Cause.REJECTED, self._rescue)
            for plugin in (EVERYONE, *named):
                self._listeners[plugin].add(pod)

    def _news_of(self, flight: Flight, wait: Wait) -> Cause | None:
        """What came since the Pop that the pod's rejectors want."""
        for plugin in (EVERYONE, *sorted(wait.rejectors)):
            if plugin in self._heard[flight]:
                return self._heard[flight][plugin]
            if self._heard_at.get(plugin, -1) > flight.index:
                return Cause.EVENT
        return Cause.EVENT if wait.spreads and self._spread[flight] & wait.rejectors else None

    # Reasons to try a pod again.

    def _hear(self, wait: Wait, plugins: set[str]) -> None:
        """An event that these plugins want has come for a queued pod."""
        opened = (wait.entry.gates & plugins) - self.entries.closed_gates[wait.entry.pod]
        wait.entry.gates -= opened
        if EVERYONE in plugins or plugins & wait.rejectors:
            self._wake(wait, Cause.EVENT, self._retry)
        elif opened and wait.woken:
            self._wake(wait, Cause.GATE_EVENT, self._retry)

    def _tell(self, pods: Iterable[str], plugins: set[str]) -> None:
        """An event that these plugins want has come for these pods, queued or in flight."""
        for pod in pods:
            if flight := self.entries.flights.get(pod):
                self._heard[flight] |= dict.fromkeys(plugins, Cause.EVENT)
            if wait := self._wait(pod):
                self._hear(wait, plugins)

    def _on_event(
        self, event: str, about: str | None, only: list[str] | None, about_node: bool = False
    ) -> None:
        """No pod has a right to an event whose preCheck it fails, or to a wildcard for a node."""
        if about_node and event == "*/*":
            return
        if about and (only is None or about in only):
            self._tell([about], wanting(self._given, event, own=True))
        plugins = set() if about and event == "*/*" else wanting(self._given, event, own=False)
        if only is not None:
            self._tell(only, plugins)
            return
        for plugin in sorted(plugins):
            self._heard_at[plugin] = self._index
            for wait in filter(None, map(self._wait, sorted(self._listeners.pop(plugin, ())))):
                self._hear(wait, plugins)

    def _on_assigned_pod(self, pod: str, labels: dict[str, str], action: str) -> None:
        """Unless it frees room, it concerns the pods that must run near it or spread from it."""
        if action == "UpdatePodScaleDown":
            self._on_event(f"AssignedPod/{action}", None, None)
            return
        plugins = wanting(self._given, f"AssignedPod/{action}", own=False)
        waiting = {other for plugin in plugins for other in self._listeners[plugin]}
        for other in sorted(waiting.union(self.entries.flights) if plugins else ()):
            if other.rpartition("/")[0] != pod.rpartition("/")[0]:
                continue
            if flight := self.entries.flights.get(other):
                self._spread[flight] |= plugins
                if has_affinity(flight.version, labels):
                    self._heard[flight] |= dict.fromkeys(plugins, Cause.EVENT)
            wait = self._wait(other)
            if wait and (wait.spreads or has_affinity(wait.entry.version, labels)):
                self._hear(wait, plugins)

    def _on_activate(self, pod: str, also: list[str]) -> None:
        """It goes by name, so a queued namesake may get it in place of a pod in flight."""
        for each in (pod, *also):
            if wait := self._wait(each):
                if not self.entries.closed_gates[each]:
                    wait.entry.gates.clear()
                self._wake(wait, Cause.ACTIVATED, self._retry)
            elif each in self.entries.flights and not self.entries.has_namesakes(each):
                self._heard[self.entries.flights[each]][EVERYONE] = Cause.ACTIVATED

    def _on_gate(self, pod: str, by: str, error: bool) -> None:
        """A queue may ask the gates at any time, even in Pop."""
        if wait := self._wait(pod):
            wait.entry.gates.add(by)
            wait.due = None
            self._schedule(wait)

    def _on_ungate(self, pod: str, by: str) -> None:
        """The queue is not told, so only its rescue of forgotten pods is sure to find out."""
        if wait := self._wait(pod):
            self._listeners[by].add(pod)
            self._owe(wait, Cause.UNGATED, self._rescue)
