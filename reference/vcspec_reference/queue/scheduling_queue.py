"""The scheduling queue: activeQ, backoffQ, unschedulablePods, and the pods in flight."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from vcspec_reference.clock import SECOND, next_tick
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.backoff import BackoffQueue
from vcspec_reference.queue.config import NeedlessPatch, QueueConfig
from vcspec_reference.queue.events import (
    WILDCARD,
    Event,
    Wake,
    cares_about,
    update_events,
    wake_for,
)
from vcspec_reference.queue.pods import Pod, QueuedPod, order
from vcspec_reference.ranked import Ranked

SWEEP_PERIOD = 30 * SECOND

Place = Literal["active", "backoff", "parked"]


@dataclass(frozen=True)
class Places:
    """The UIDs in each place, in any order."""

    active: Iterable[str] = ()
    backoff: Iterable[str] = ()
    parked: Iterable[str] = ()
    in_flight: Iterable[str] = ()


class PriorityQueue:
    """Nothing blocks or runs by itself: call `tick` once time has moved, by `next_tick` at most."""

    def __init__(self, config: QueueConfig) -> None:
        """A new queue is empty, and counts its sweeps from now."""
        self.config = config
        self.cycle = 0
        self._clock = config.clock
        self._active: Ranked[QueuedPod] = Ranked()
        self._backoff = BackoffQueue(config)
        self._parked: dict[str, QueuedPod] = {}
        self._in_flight: dict[str, list[Event]] = {}  # by UID, with the events since its Pop
        self._last_event_cycle = -1  # upstream's moveRequestCycle
        self._started = self._swept = self._clock.now()
        self._closed = False

    # Pods arrive, change and leave.

    def add(self, pod: Pod) -> None:
        """A new pod goes to activeQ with no history, in place of any older entry of its name.
        (QUEUE-ADD)"""
        self._to_active(QueuedPod(pod, self._clock.now()))

    def update(self, old: Pod, new: Pod) -> None:
        """A queued pod gets the new content and keeps its history, and an unknown pod is added. For
        a pod in flight nothing is queued: the update is an event for every pod in flight.
        (QUEUE-UPDATE-QUEUED, QUEUE-UPDATE-UNKNOWN, QUEUE-UPDATE-IN-FLIGHT)"""
        queued = self.get(new.key)
        by_uid = Trait.UPDATE_MATCHES_UID in self.config.traits
        if new.uid in self._in_flight:
            self._hold(*update_events(old, new))
        elif queued is None or (by_uid and queued.pod.uid != new.uid):
            self.add(new)
        else:
            queued.pod = new
            if new.key in self._active:
                self._active.put(new.key, queued, order(queued, self.config.by_urgency))
            elif new.key in self._backoff.pods:
                self._backoff.put(queued)
            else:
                self._update_parked(queued, old)

    def _update_parked(self, queued: QueuedPod, old: Pod) -> None:
        """Each kind of change is an event for this pod alone; with hints off, any change wakes it.
        Without early pop, one change may move it on from backoffQ, where another sent it.
        (QUEUE-UPDATE-PARKED, QUEUE-HINTS-OFF-UPDATE, QUEUE-HINT-PENDING)"""
        if self.config.hints_on:
            for event in update_events(old, queued.pod):
                wake = wake_for(queued, event, self.config.hints)
                may_move_on = queued.pod.key in self._backoff.pods and not self.config.early_pop
                if queued.pod.key in self._parked or (may_move_on and wake is Wake.AT_ONCE):
                    self._wake(queued, wake)
        elif old != queued.pod:
            self._wake(queued, Wake.AFTER_BACKOFF)

    def update_without_old(self, pod: Pod) -> None:
        """With no old version to compare it to, the pod is new. (QUEUE-UPDATE-NO-OLD,
        QUEUE-SURVIVES)"""
        self.add(pod)

    def delete(self, pod: Pod) -> None:
        """The pod of that name leaves whichever place holds it, but stays in flight.
        (QUEUE-DELETE)"""
        self._parked.pop(pod.key, None)
        self._active.remove(pod.key)
        self._backoff.remove(pod.key)

    def activate(self, pod: Pod) -> None:
        """A waiting pod goes to activeQ without backoff, and one in flight will not be parked on
        its return. (QUEUE-ACTIVATE, QUEUE-ACTIVATE-BACKOFF, QUEUE-ACTIVATE-IN-FLIGHT)"""
        if queued := self._parked.get(pod.key):
            self._to_active(queued)
        elif queued := self._backoff.pods.get(pod.key):
            self._backoff.remove(pod.key)
            asked = self.config.early_pop and Trait.ACTIVATE_ASKS_GATES not in self.config.traits
            self._to_active(queued, already_asked=asked)
        if queued is None or queued.gated_by:
            self._last_event_cycle = self.cycle
            if pod.uid in self._in_flight:
                self._hold(Event("*", "*", pod.uid))

    # A scheduling attempt.

    def pop(self) -> QueuedPod | None:
        """The first pod that is not in flight already goes into flight; None is where the real Pop
        blocks or, once closed, returns nothing. (QUEUE-POP, QUEUE-POP-BLOCKS, QUEUE-POP-ONCE,
        QUEUE-POP-REJECTORS)"""
        while queued := self._take_first():
            if self.config.hints_on and queued.pod.uid in self._in_flight:
                continue
            self.cycle += 1
            queued.cycle = self.cycle
            queued.attempts += 1
            self._in_flight[queued.pod.uid] = []
            if Trait.POP_CLEARS_REJECTORS in self.config.traits:
                queued.clear_rejectors()
            return queued
        return None

    def _take_first(self) -> QueuedPod | None:
        """A pod is taken from backoffQ only when activeQ is empty. In a full tie, any of the pods
        will do. (QUEUE-EARLY-POP, QUEUE-ORDER-TIES)"""
        source = self._active or self._backoff.early
        if first := source.first():
            (self._active if source is self._active else self._backoff).remove(first.pod.key)
        return first

    def done(self, uid: str) -> None:
        """The flight of that one pod ends, and nothing is queued. (QUEUE-DONE)"""
        self._in_flight.pop(uid, None)

    def fail(self, queued: QueuedPod) -> bool:
        """AddUnschedulableIfNotPresent ends the flight and, unless the name is queued already,
        counts the failure and queues the pod. (QUEUE-FAIL-REFUSED, QUEUE-BACKOFF-COUNTS)"""
        events = self._in_flight.pop(queued.pod.uid, None)
        if self.get(queued.pod.key):
            return False
        if queued.all_rejectors:
            queued.rejections += 1
            queued.errors = 0
        else:
            queued.errors += 1
        queued.queued_at = self._clock.now()
        self._wake(queued, self._wake_on_return(queued, events))
        return True

    def _wake_on_return(self, queued: QueuedPod, events: list[Event] | None) -> Wake:
        """A rejected pod is parked unless an event of its flight wakes it, as any does with hints
        off; after an error or Done it only backs off. (QUEUE-FAIL-PARKS, QUEUE-FAIL-ERROR,
        QUEUE-IN-FLIGHT-EVENTS, QUEUE-HINTS-OFF-CYCLE, QUEUE-FAIL-AFTER-DONE)"""
        if queued.all_rejectors and not self.config.hints_on:
            return Wake.AFTER_BACKOFF if self._last_event_cycle >= queued.cycle else Wake.NO
        if not queued.all_rejectors or events is None:
            return Wake.AFTER_BACKOFF
        return max((wake_for(queued, e, self.config.hints) for e in events), default=Wake.NO)

    def patch_status(self, pod: Pod) -> None:
        """The patch goes to the API dispatcher and no pod moves; its error is the caller's, unless
        the patch was only needless. (QUEUE-PATCH-STATUS, QUEUE-PATCH-REFUSED, QUEUE-OWN-ACCOUNT)"""
        with suppress(NeedlessPatch):
            self.config.send_patch(pod)

    def close(self) -> None:
        """Every flight ends, and the flush and the sweep stop. (QUEUE-CLOSE)"""
        self._closed = True
        self._in_flight.clear()

    # The cluster changes.

    def event(self, event: Event, pre_check: Callable[[Pod], bool] = lambda pod: True) -> None:
        """MoveAllToActiveOrBackoffQueue offers an event to the parked pods that pass its check.
        (QUEUE-PRECHECK, QUEUE-GATE-WILDCARD)"""
        ask_gates = event.wildcard and Trait.WILDCARD_ASKS_GATES in self.config.traits
        self._offer(event, [q for q in self._parked.values() if pre_check(q.pod)], ask_gates)

    def assigned_pod(self, pod: Pod, action: str) -> None:
        """AssignedPodAdded and -Updated concern the parked pods that care about that pod, or all if
        it scales down. (QUEUE-ASSIGNED-POD, QUEUE-ASSIGNED-SCALE-DOWN)"""
        frees_room = action == "UpdatePodScaleDown"
        concerned = [q for q in self._parked.values() if frees_room or cares_about(q, pod)]
        self._offer(Event("AssignedPod", action), concerned)

    def _offer(self, event: Event, candidates: list[QueuedPod], ask_gates: bool = False) -> None:
        """An event that any plugin wants is kept for the pods in flight, and put to each candidate;
        to a gated one only if its gate wants it. (QUEUE-IN-FLIGHT-EVENTS, QUEUE-GATE-EVENT)"""
        hints = self.config.hints
        if not event.wildcard and not any(map(event.matches_any, hints.values())):
            return
        for queued in candidates:
            asked = not queued.gated_by or ask_gates or event.matches_any(hints[queued.gated_by])
            if asked and (wake := wake_for(queued, event, hints)) is not Wake.NO:
                del self._parked[queued.pod.key]
                self._wake(queued, wake)
        self._last_event_cycle = self.cycle
        self._hold(event)

    def _hold(self, *new: Event) -> None:
        """Events are kept for every pod in flight, and for no other. (QUEUE-HELD-EVENTS)"""
        for events in self._in_flight.values():
            events += new

    # Time passes.

    def next_tick(self) -> int | None:
        """In how many milliseconds `tick` next has work to do, if nothing else happens."""
        if self._closed:
            return None
        due = [self._backoff.pods.due()]
        if self._parked:
            due.append(next_tick(self._started, SWEEP_PERIOD, self._swept))
        return min((when - self._clock.now() for when in due if when is not None), default=None)

    def tick(self) -> None:
        """Pods whose backoff is over go to activeQ, and every 30 s overdue pods are swept.
        (QUEUE-WINDOW-FLUSH, QUEUE-SWEEP)"""
        if self._closed:
            return
        for queued in self._backoff.flush():
            self._to_active(queued, already_asked=self.config.early_pop)
        now = self._clock.now()
        if next_tick(self._started, SWEEP_PERIOD, self._swept) <= now:
            beat = now - (now - self._started) % SWEEP_PERIOD
            if overdue := [q for q in self._parked.values() if self._is_overdue(q, beat)]:
                self._sweep(overdue, beat)
            self._swept = now

    def _is_overdue(self, queued: QueuedPod, now: int) -> bool:
        """A pod is overdue once in each parking limit. (QUEUE-SWEEP, QUEUE-GATE-SWEEP)"""
        return now - max(queued.queued_at, queued.swept_at) > self.config.max_parked

    def _sweep(self, overdue: list[QueuedPod], now: int) -> None:
        """Overdue pods are woken, and the gated ones asked about again. (QUEUE-GATE-SWEEP)"""
        for queued in overdue:
            queued.swept_at = now
        self._offer(WILDCARD, overdue, ask_gates=True)

    # Moves between places.

    def _wake(self, queued: QueuedPod, wake: Wake) -> None:
        """A woken pod serves what is left of its backoff, and any other is parked.
        (QUEUE-WAKE-BACKOFF)"""
        if wake is Wake.NO:
            self._put("parked", queued)
        elif wake is Wake.AFTER_BACKOFF and self._backoff.is_backing_off(queued):
            self._to_backoff(queued)
        else:
            self._to_active(queued)

    def _to_active(self, queued: QueuedPod, already_asked: bool = False) -> None:
        """A pod that has passed the gates enters activeQ, and leaves backoffQ. One that has not is
        parked, unless its name is on its way already. (QUEUE-GATE, QUEUE-ONE-PLACE)"""
        key = queued.pod.key
        if already_asked or self._passes_gates(queued):
            self._backoff.remove(key)
            self._put("active", queued)
        elif key not in self._active and key not in self._backoff.pods:
            self._put("parked", queued)

    def _to_backoff(self, queued: QueuedPod) -> None:
        """Gates are asked before the first place that Pop takes from. (QUEUE-GATE-MOMENT)"""
        admitted = not self.config.early_pop or self._passes_gates(queued)
        self._put("backoff" if admitted else "parked", queued)

    def _passes_gates(self, queued: QueuedPod) -> bool:
        """Any plugin may gate a pod. It is then a rejector, and is asked first next time.
        (QUEUE-GATE)"""
        plugins = sorted(self.config.hints, key=lambda plugin: plugin != queued.gated_by)
        refuser = next((name for name in plugins if not self.config.admits(name, queued.pod)), None)
        queued.gated_by = refuser
        if refuser:
            queued.rejectors |= {refuser}
        return not refuser

    def _put(self, place: Place, queued: QueuedPod) -> None:
        """A pod that goes on is parked no longer, and its first time in activeQ is noted.
        (QUEUE-ONE-PLACE, QUEUE-FIRST-ATTEMPT)"""
        if place == "parked":
            self._parked[queued.pod.key] = queued
            return
        self._parked.pop(queued.pod.key, None)
        if place == "backoff":
            self._backoff.put(queued)
            return
        self._active.put(queued.pod.key, queued, order(queued, self.config.by_urgency))
        if queued.first_attempt is None:
            queued.first_attempt = self._clock.now()

    # Looking in.

    def get(self, key: str) -> QueuedPod | None:
        """A queued pod is found by its name, and one that is only in flight is not.
        (QUEUE-GET-POD)"""
        return self._backoff.pods.get(key) or self._parked.get(key) or self._active.get(key)

    def places(self, among: Mapping[str, str] | None = None) -> Places:
        """Every pod is listed in its place, but none as in flight with hints off. `among` has the
        key of each UID to look for, if not all. (QUEUE-HINTS-OFF-FLIGHT)"""
        keys = None if among is None else set(among.values())
        listed = []
        for place in (self._active, self._backoff.pods, self._parked):
            found = place.values() if keys is None else map(place.get, keys)
            listed.append([queued.pod.uid for queued in found if queued])
        flying = self._in_flight if among is None else self._in_flight.keys() & among.keys()
        active, backoff, parked = listed
        return Places(active, backoff, parked, list(flying) if self.config.hints_on else [])
