"""The scheduling queue: activeQ, backoffQ, unschedulablePods, and the pods in flight."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from vcspec_reference.clock import SECOND, next_tick
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.backoff import BackoffQueue
from vcspec_reference.queue.config import QueueConfig
from vcspec_reference.queue.events import (
    ANY,
    Event,
    Wake,
    cares_about,
    registered_for,
    update_events,
    wake_for,
)
from vcspec_reference.queue.pods import Pod, QueuedPod, order
from vcspec_reference.ranked import Ranked

SWEEP_PERIOD = 30 * SECOND


@dataclass(frozen=True)
class Places:
    """The UIDs in each place, in any order."""

    active: Iterable[str] = ()
    backoff: Iterable[str] = ()
    parked: Iterable[str] = ()
    in_flight: Iterable[str] = ()


class SchedulingQueue:
    """Nothing blocks or runs by itself: call `tick` once time has moved, by `next_tick` at most."""

    def __init__(self, config: QueueConfig) -> None:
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
        self._miscounted = 0

    # Pods arrive, change and leave.

    def add(self, pod: Pod) -> None:
        """QUEUE-ADD, QUEUE-ONE-PLACE"""
        self._to_active(QueuedPod(pod, self._clock.now()))
        if Trait.ADD_COPIES_BACKOFF_POD in self.config.traits:
            return
        if pod.key not in self._parked:
            self._backoff.remove(pod.key)
        elif pod.key in self._active or pod.key in self._backoff.pods:
            del self._parked[pod.key]  # a refused Add leaves a pod that is on its way alone

    def update(self, old: Pod, new: Pod) -> None:
        """QUEUE-UPDATE-QUEUED, QUEUE-UPDATE-IN-FLIGHT, QUEUE-UPDATE-UNKNOWN"""
        tracked = self.config.hints_on or Trait.UPDATE_COPIES_POPPED_POD not in self.config.traits
        by_name = Trait.UPDATE_MATCHES_UID not in self.config.traits
        if tracked and new.uid in self._in_flight:
            for events in self._in_flight.values():
                events += update_events(old, new)
        elif (queued := self.get(new.key)) and (by_name or queued.pod.uid == new.uid):
            queued.pod = new
            if new.key in self._active:
                self._rank_active(queued)
            elif new.key in self._backoff.pods:
                self._backoff.put(queued)
            else:
                with self._regating(queued):
                    self._update_parked(queued, old)
        else:
            self.add(new)

    def _update_parked(self, queued: QueuedPod, old: Pod) -> None:
        """QUEUE-UPDATE-PARKED, QUEUE-HINTS-OFF-UPDATE"""
        if not self.config.hints_on:
            if old != queued.pod:
                self._wake(queued, Wake.AFTER_BACKOFF)
            return
        copies = Trait.UPDATE_COPIES_PARKED_POD in self.config.traits and not self.config.early_pop
        key = queued.pod.key
        for event in update_events(old, queued.pod):
            wake = wake_for(queued, event, self.config.hints)
            if key in self._parked or (copies and key not in self._active):
                self._wake(queued, wake)

    def delete(self, pod: Pod) -> None:
        """QUEUE-DELETE"""
        self._active.remove(pod.key)
        self._backoff.remove(pod.key)
        self._parked.pop(pod.key, None)

    def activate(self, pod: Pod) -> None:
        """QUEUE-ACTIVATE, QUEUE-ACTIVATE-BACKOFF, QUEUE-ACTIVATE-IN-FLIGHT"""
        if queued := self._parked.get(pod.key):
            with self._regating(queued):
                self._to_active(queued)
        elif queued := self._backoff.pods.get(pod.key):
            self._backoff.remove(pod.key)
            asked = self.config.early_pop and Trait.ACTIVATE_ASKS_GATES not in self.config.traits
            self._to_active(queued, already_asked=asked)
        if queued is None or queued.gated_by:
            self._last_event_cycle = self.cycle
            if pod.uid in self._in_flight:
                self._in_flight[pod.uid].append(Event(ANY, ANY))

    # A scheduling attempt.

    def pop(self) -> QueuedPod | None:
        """QUEUE-POP, QUEUE-POP-BLOCKS, QUEUE-POP-ONCE, QUEUE-POP-REJECTORS

        None is where the real Pop blocks or, once closed, returns nothing.
        """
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
        source = self._active or self._backoff.early
        if first := self._first_of(source):
            (self._active if source is self._active else self._backoff).remove(first.pod.key)
        return first

    def _first_of(self, source: Ranked[QueuedPod]) -> QueuedPod | None:
        """QUEUE-ORDER-TIES: in a full tie, any of the pods will do."""
        return source.first()

    def done(self, uid: str) -> None:
        """QUEUE-DONE"""
        self._in_flight.pop(uid, None)

    def fail(self, queued: QueuedPod) -> bool:
        """QUEUE-FAIL-REFUSED, QUEUE-BACKOFF-COUNTS: AddUnschedulableIfNotPresent."""
        events = self._in_flight.pop(queued.pod.uid, None)
        if self.get(queued.pod.key):
            return False
        if queued.all_rejectors:
            queued.rejections += 1
            queued.errors = 0
        else:
            queued.errors += 1
        queued.queued_at = self._clock.now()
        if self.config.hints_on:
            self._wake(queued, self._wake_on_return(queued, events))
        elif not queued.all_rejectors or self._last_event_cycle >= queued.cycle:
            self._to_backoff(queued)  # QUEUE-HINTS-OFF-CYCLE
        else:
            self._wake(queued, Wake.NO)
        return True

    def _wake_on_return(self, queued: QueuedPod, events: list[Event] | None) -> Wake:
        """QUEUE-FAIL-PARKS, QUEUE-FAIL-ERROR, QUEUE-IN-FLIGHT-EVENTS, QUEUE-FAIL-AFTER-DONE"""
        if not queued.all_rejectors or events is None:
            return Wake.AFTER_BACKOFF
        return max((wake_for(queued, e, self.config.hints) for e in events), default=Wake.NO)

    def patch_status(self, pod: Pod) -> None:
        """QUEUE-PATCH-STATUS"""
        self.config.send_patch(pod)

    def close(self) -> None:
        """QUEUE-CLOSE"""
        self._closed = True
        self._in_flight.clear()

    # The cluster changes.

    def event(self, event: Event, pre_check: Callable[[Pod], bool] = lambda pod: True) -> None:
        """QUEUE-PRECHECK: MoveAllToActiveOrBackoffQueue."""
        ask_gates = event.wildcard and Trait.WILDCARD_ASKS_GATES in self.config.traits
        self._offer(event, [q for q in self._parked.values() if pre_check(q.pod)], ask_gates)

    def assigned_pod(self, pod: Pod, action: str) -> None:
        """QUEUE-ASSIGNED-POD, QUEUE-ASSIGNED-SCALE-DOWN: AssignedPodAdded and -Updated."""
        frees_room = action == "UpdatePodScaleDown"
        concerned = [q for q in self._parked.values() if frees_room or cares_about(q, pod)]
        self._offer(Event("AssignedPod", action), concerned, ask_gates=False)

    def _offer(self, event: Event, candidates: list[QueuedPod], ask_gates: bool) -> None:
        """QUEUE-GATE-EVENT, QUEUE-GATE-WILDCARD, QUEUE-IN-FLIGHT-EVENTS"""
        hints = self.config.hints
        if not event.wildcard and not any(registered_for(event, hints, name) for name in hints):
            return
        for queued in candidates:
            if not queued.gated_by or ask_gates or registered_for(event, hints, queued.gated_by):
                self._wake(queued, wake_for(queued, event, hints))
        self._last_event_cycle = self.cycle
        for events in self._in_flight.values():
            events.append(event)

    # Time passes.

    def next_tick(self) -> int | None:
        """In how many milliseconds `tick` next has work to do, if nothing else happens."""
        if self._closed:
            return None
        due = [self._backoff.next_flush()]
        if self._parked:
            due.append(next_tick(self._started, SWEEP_PERIOD, self._swept))
        return min((when - self._clock.now() for when in due if when is not None), default=None)

    def tick(self) -> None:
        """QUEUE-WINDOW-FLUSH"""
        if self._closed:
            return
        for queued in self._backoff.flush():
            self._to_active(queued, already_asked=self.config.early_pop)
        now = self._clock.now()
        if next_tick(self._started, SWEEP_PERIOD, self._swept) <= now:
            self._sweep(now - (now - self._started) % SWEEP_PERIOD)
            self._swept = now

    def _sweep(self, now: int) -> None:
        """QUEUE-SWEEP, QUEUE-GATE-SWEEP"""
        overdue = [
            queued
            for queued in self._parked.values()
            if now - max(queued.queued_at, queued.swept_at) > self.config.max_parked
        ]
        ask_gates = Trait.SWEEP_SKIPS_GATED not in self.config.traits
        if ask_gates:
            for queued in overdue:
                queued.swept_at = now
        if overdue:
            self._offer(Event(ANY, ANY), overdue, ask_gates)

    # Moves between places.

    def _wake(self, queued: QueuedPod, wake: Wake) -> None:
        """QUEUE-WAKE-BACKOFF"""
        if wake is Wake.NO:
            self._parked[queued.pod.key] = queued
        elif wake is Wake.AFTER_BACKOFF and self._backoff.is_backing_off(queued):
            self._to_backoff(queued)
        else:
            self._to_active(queued)

    def _to_active(self, queued: QueuedPod, already_asked: bool = False) -> None:
        if already_asked or self._passes_gates(queued):
            self._parked.pop(queued.pod.key, None)
            self._rank_active(queued)

    def _rank_active(self, queued: QueuedPod) -> None:
        self._active.put(queued.pod.key, queued, order(queued, self.config.by_urgency))

    def _to_backoff(self, queued: QueuedPod) -> None:
        """QUEUE-GATE-MOMENT: gates are asked before the first place that Pop takes from."""
        if not self.config.early_pop or self._passes_gates(queued):
            self._parked.pop(queued.pod.key, None)
            self._backoff.put(queued)

    def _passes_gates(self, queued: QueuedPod) -> bool:
        """QUEUE-GATE: asks the plugin that last refused first, and parks the pod if any refuses."""
        plugins = sorted(self.config.hints, key=lambda plugin: plugin != queued.gated_by)
        refuser = next((name for name in plugins if not self.config.admits(name, queued.pod)), None)
        queued.gated_by = refuser
        if refuser:
            queued.rejectors |= {refuser}
            self._parked[queued.pod.key] = queued
        return not refuser

    @contextmanager
    def _regating(self, parked: QueuedPod) -> Iterator[None]:
        """Around the two calls that can gate a pod without taking it out of unschedulablePods."""
        was_gated = parked.gated_by
        yield
        if Trait.GAUGES_DRIFT in self.config.traits and parked.gated_by and not was_gated:
            self._miscounted += 1

    # Looking in.

    def get(self, key: str) -> QueuedPod | None:
        """QUEUE-GET-POD"""
        return self._backoff.pods.get(key) or self._parked.get(key) or self._active.get(key)

    def places(self) -> Places:
        """QUEUE-HINTS-OFF-FLIGHT"""
        return Places(
            [queued.pod.uid for queued in self._active.values()],
            [queued.pod.uid for queued in self._backoff.pods.values()],
            [queued.pod.uid for queued in self._parked.values()],
            list(self._in_flight) if self.config.hints_on else [],
        )

    def gauges(self) -> dict[str, int]:
        """QUEUE-GAUGES"""
        gated = sum(1 for queued in self._parked.values() if queued.gated_by) - self._miscounted
        return {
            "active": len(self._active),
            "backoff": len(self._backoff.pods),
            "unschedulable": len(self._parked) - gated,
            "gated": gated,
        }
