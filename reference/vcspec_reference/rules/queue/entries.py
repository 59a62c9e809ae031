"""Which pods a queue may hand out, and which it must, to judge by the caller's own calls alone."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from vcspec_reference.rules.history import Moment
from vcspec_reference.rules.outages import name_of
from vcspec_reference.rules.queue.wants import Version


@dataclass(eq=False, slots=True)
class Flight:
    """From a Pop until the pod is returned, which may be after Done."""

    index: int  # of the moment of the Pop
    version: Version | None
    stale: bool  # it may still carry old rejectors, which make an error a rejection
    loose: bool  # the queue may have lost sight of it, or dropped it for good
    erred: bool = False
    returned: int = 0  # the time


@dataclass(eq=False, slots=True)
class Entry:
    """One Add or return of a pod, which one Pop uses up."""

    pod: str
    index: int  # of the moment that queued it
    owed: bool  # if not, the queue is free to hand it out or to have dropped it
    version: Version | None  # what must come out, where only one thing may
    admitted: bool  # at some moment no gate refused it
    gates: set[str]  # those that may have refused it, and have had no reason to be asked again
    first_version: Version | None
    retry_of: Flight | None = None


class Entries:
    """`_on_VERB` follows each verb. Where the caller leaves the contract, a pod is not owed."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self.queued: dict[str, Entry] = {}
        self.flights: dict[str, Flight] = {}
        self.deleted: dict[str, Entry | None] = {}  # with what the Delete took out
        self.versions: dict[str, Version] = defaultdict(Version)
        self.closed_gates: dict[str, set[str]] = defaultdict(set)
        self.closed_at = -1  # this and the others named "at" are indexes of moments
        self._hints_on = given["features"]["SchedulerQueueingHints"]
        # By name:
        self.held: dict[str, set[str]] = defaultdict(set)
        self.newest: dict[str, str] = {}  # the only pod of that name that can be owed
        self._namesakes: dict[str, set[str]] = defaultdict(set)  # those that are queued
        self._disowned_at: dict[str, int] = {}
        self._marked: set[str] = set()  # has had a rejector or a gate

    def follow(self, moment: Moment) -> None:
        """Takes in a step, but not the pods that it handed out."""
        self._moment = moment
        if follow := getattr(self, f"_on_{moment.verb}", None):
            follow(**moment.arguments)

    def in_flight(self, pod: str) -> bool:
        """Whether a worker has the pod, and the queue must know that."""
        return pod in self.held[name_of(pod)] and not self._is_loose(pod)

    def has_namesakes(self, pod: str) -> bool:
        """Whether another pod of its name may be queued."""
        queued = self._namesakes[name_of(pod)]
        return len(queued) > (pod in queued)

    def hand_out(self, pod: str, shows_rejectors: bool) -> None:
        name, entry = name_of(pod), self._drop(pod)
        self.flights[pod] = Flight(
            self._moment.index,
            entry.version if entry else None,
            stale=shows_rejectors and name in self._marked,
            loose=pod in self.held[name] or self.newest.get(name) != pod,
        )
        self.held[name].add(pod)

    def _is_loose(self, pod: str) -> bool:
        """A Delete, a successor or Close frees a queue from its duties to a pod in flight."""
        freed_at = max(self._disowned_at.get(name_of(pod), -1), self.closed_at)
        return self.flights[pod].loose or freed_at > self.flights[pod].index

    def _on_done(self, pod: str) -> None:
        self.held[name_of(pod)].discard(pod)

    def _on_clear_rejectors(self, pod: str) -> None:
        if pod in self.flights:
            self.flights[pod].stale = False

    def _on_fail(self, pod: str, rejectors: list[str], pending: list[str]) -> None:
        """A queue may refuse a pod only in favour of one of its name, or if it has let it go."""
        if (outcome := self._moment.result["outcome"]) == "not_popped" or pod not in self.flights:
            return
        loose, copy = self._is_loose(pod), self.queued.get(pod)
        flight, copy_owed = self.flights.pop(pod), bool(copy and copy.owed)
        self._on_done(pod)
        if outcome == "refused" and (loose or copy_owed or self.has_namesakes(pod)):
            return
        self._queue(pod, copy_owed or not loose, None if copy else flight.version).retry_of = flight
        flight.erred = not (rejectors or pending or flight.stale)
        flight.returned = self._moment.time
        if not flight.erred:
            self._marked.add(name_of(pod))

    def _on_add(self, pod: str, has_hints: bool = True, **fields: Any) -> None:
        """A gate may leave an older entry in its place."""
        self.versions[pod] = version = Version(**fields)
        gated, held = bool(self.closed_gates[pod]), pod in self.held[name_of(pod)]
        self._take_name(pod)
        if flight := self.flights.get(pod):
            flight.version = None
            flight.loose |= held and not self._hints_on
        owed = not held and not (gated and self.has_namesakes(pod))
        if older := self.queued.get(pod):
            older.owed, older.version = owed, version if owed and not gated else None
        else:
            self._queue(pod, owed, version)

    def _on_update_without_old(self, pod: str) -> None:
        """It may be taken for an Add, but only a pod that was owed already has a right to it."""
        owed = pod in self.queued and self.queued[pod].owed
        self._on_add(pod, **vars(self.versions[pod]))
        if not owed:
            self.queued[pod].owed, self.queued[pod].version = False, None

    def _on_update(self, pod: str, **fields: Any) -> None:
        """A queue may add a pod that it does not know, or put it in a namesake's place."""
        changes = {key: new for key, new in fields.items() if new is not None and new is not False}
        self.versions[pod] = replace(self.versions[pod], **changes)
        if flight := self.flights.get(pod):
            flight.version = None
        if self.in_flight(pod):
            return
        if (entry := self.queued.get(pod)) and entry.owed:
            entry.version = self.versions[pod]
        else:
            self._take_name(pod)
            (entry or self._queue(pod, False, None)).admitted |= self.has_namesakes(pod)

    def _on_delete(self, pod: str) -> None:
        """A queue may go by name or by UID, so a namesake may stay or go."""
        self._disown(name_of(pod))
        self.deleted[pod] = self._drop(pod) or self.deleted.get(pod)

    def _on_close(self) -> None:
        self.closed_at = self._moment.index

    def _on_gate(self, pod: str, by: str, error: bool) -> None:
        self.closed_gates[pod].add(by)
        self._marked.add(name_of(pod))

    def _on_ungate(self, pod: str, by: str) -> None:
        self.closed_gates[pod].discard(by)
        if entry := self.queued.get(pod):
            entry.admitted |= not self.closed_gates[pod]

    def _take_name(self, pod: str) -> None:
        if self.newest.get(name := name_of(pod), pod) != pod:
            self._disown(name)
        self.newest[name] = pod

    def _disown(self, name: str) -> None:
        """No pod of this name is owed, whether it is queued or in flight."""
        self._disowned_at[name] = self._moment.index
        if entry := self.queued.get(self.newest.get(name, "")):
            entry.owed, entry.version = False, None

    def _queue(self, pod: str, owed: bool, version: Version | None) -> Entry:
        """The gates may have been asked about a copy that the new entry replaces."""
        gates, version = set(self.closed_gates[pod]), version if owed else None
        entry = Entry(pod, self._moment.index, owed, version, not gates, gates, version)
        if copy := self._drop(pod):
            entry.admitted |= copy.admitted
            entry.gates |= copy.gates
        self.queued[pod] = entry
        self._namesakes[name_of(pod)].add(pod)
        self.deleted.pop(pod, None)
        return entry

    def _drop(self, pod: str) -> Entry | None:
        if entry := self.queued.pop(pod, None):
            entry.owed = False
            self._namesakes[name_of(pod)].remove(pod)
        return entry
