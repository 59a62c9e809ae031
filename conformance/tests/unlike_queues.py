"""Queues that are correct and unlike the model, and then some that are wrong in one way each."""

import random
from dataclasses import dataclass
from functools import cmp_to_key

from vcspec_reference import Event, Places, QueuedPod

ACTIVATED = Event("*", "*")


@dataclass
class Entry:
    queued: QueuedPod
    not_before: int = 0
    parked_until: int = 0


class Plain:
    """One table, with no windows, early pop or sweep. Pop asks the gates, and equals come out in a
    random order. Its own timer ends a pod's parking."""

    def __init__(self, config):
        self.config = config
        self.random = random.Random(0)
        self.entries = {}
        self.flights = {}  # by UID, with the events since the Pop

    def now(self):
        return self.config.clock.now()

    def key(self, pod):
        return pod.key

    def add(self, pod):
        if pod.uid not in self.flights:
            self.entries[self.key(pod)] = Entry(QueuedPod(pod, self.now()))

    def update(self, old, new):
        kinds = ["UpdatePodLabel"] * (old.labels != new.labels)
        kinds += ["UpdatePodToleration"] * (old.tolerations != new.tolerations)
        if (entry := self.entries.get(self.key(new))) and entry.queued.pod.uid == new.uid:
            entry.queued.pod = new
        for kind in kinds or ["Update"]:
            self.event(Event("UnscheduledPod", kind, new.uid), lambda pod: pod.uid == new.uid)

    def delete(self, pod):
        self.entries.pop(self.key(pod), None)

    def activate(self, pod):
        self.event(ACTIVATED, lambda other: other.uid == pod.uid)

    def assigned_pod(self, pod, action):
        self.event(Event("AssignedPod", action), lambda other: True)

    def event(self, event, pre_check):
        for events in self.flights.values():
            events.append((event, pre_check))
        for entry in self.entries.values():
            if pre_check(entry.queued.pod) and self.wants(entry.queued, event):
                entry.parked_until = 0

    def wants(self, queued, event):
        return event.wildcard or any(
            answer != "skip" and event.matches(registered)
            for plugin in queued.all_rejectors
            for registered, answer in self.config.hints.get(plugin, {}).items()
        )

    def ready_at(self, entry):
        return max(entry.not_before, entry.parked_until)

    def rank(self, entry):
        return -entry.queued.pod.priority, self.random.random()

    def refusers(self, pod):
        return {plugin for plugin in self.config.hints if not self.config.admits(plugin, pod)}

    def pop(self):
        ready = [entry for entry in self.entries.values() if self.ready_at(entry) <= self.now()]
        for entry in sorted(ready, key=self.rank):
            queued = entry.queued
            if queued.pod.uid in self.flights:
                continue
            if refusers := self.refusers(queued.pod):
                queued.rejectors |= refusers
                entry.parked_until = self.now() + self.parking()
                continue
            del self.entries[self.key(queued.pod)]
            self.flights[queued.pod.uid] = []
            queued.attempts += 1
            queued.clear_rejectors()
            return queued
        return None

    def backoff(self, queued):
        return min(self.config.initial_backoff << queued.attempts - 1, self.config.max_backoff)

    def parking(self):
        return max(self.config.max_parked, 1000)

    def fail(self, queued):
        events = self.flights.pop(queued.pod.uid, [(ACTIVATED, lambda pod: True)])
        if self.key(queued.pod) in self.entries:
            return False
        woken = any(check(queued.pod) and self.wants(queued, event) for event, check in events)
        parks = queued.all_rejectors and not woken
        self.entries[self.key(queued.pod)] = Entry(
            queued, self.now() + self.backoff(queued), self.now() + self.parking() if parks else 0
        )
        return True

    def done(self, uid):
        self.flights.pop(uid, None)

    def close(self):
        self.entries.clear()

    def places(self):
        def place(entry):
            if entry.parked_until > self.now():
                return "parked"
            return "backoff" if self.ready_at(entry) > self.now() else "active"

        lists = {"active": [], "backoff": [], "parked": []}
        for entry in self.entries.values():
            lists[place(entry)].append(entry.queued.pod.uid)
        return Places(**lists, in_flight=self.flights)

    def tick(self):
        pass

    def next_tick(self):
        waits = (self.ready_at(entry) - self.now() for entry in self.entries.values())
        return min((wait for wait in waits if wait > 0), default=None)


class NeverParks(Plain):
    """Tries every pod again after 7 s, whatever the settings, and takes no notice of events."""

    def backoff(self, queued):
        return 7000

    def parking(self):
        return 7000

    def event(self, event, pre_check):
        pass


class WakesOnEverything(Plain):
    """A constant backoff, no hints and no preCheck. It rescues pods after ten minutes."""

    def backoff(self, queued):
        return 100

    def parking(self):
        return 600_000

    def wants(self, queued, event):
        return True

    def event(self, event, pre_check):
        super().event(event, lambda pod: True)


class Secretive(Plain):
    """Goes by UID, lists no pod anywhere, backs off as a work queue does, and hands pods out only
    every 0.7 s."""

    def key(self, pod):
        return pod.uid

    def backoff(self, queued):
        return min(5 << queued.attempts - 1, 10_000)

    def pop(self):
        return None if self.now() % 700 else super().pop()

    def places(self):
        return Places()

    def next_tick(self):
        return 700 - self.now() % 700 if self.entries else None


class Jittered(Plain):
    """Adds up to half to each backoff, after the cap. Its first is the longest."""

    def backoff(self, queued):
        return self.config.max_backoff * (15, 10, 13)[(queued.attempts - 1) % 3] // 10


class GivesUp(NeverParks):
    def backoff(self, queued):
        return 7000 if queued.attempts < 3 or queued.all_rejectors else 10**9


class Spins(WakesOnEverything):
    def backoff(self, queued):
        return 1


class Deaf(Plain):
    def event(self, event, pre_check):
        flights, self.flights = self.flights, {}
        super().event(event, pre_check)
        self.flights = flights


class NeverRescues(WakesOnEverything):
    def fail(self, queued):
        taken = super().fail(queued)
        if taken and (entry := self.entries[queued.pod.key]).parked_until:
            entry.parked_until += 10**9
        return taken


class FirstInFirstOut(Secretive):
    def rank(self, entry):
        return entry.queued.queued_at


class NewestFirst(Plain):
    def rank(self, entry):
        return -entry.queued.pod.priority, -entry.queued.queued_at


class WakesSixteen(Plain):
    def event(self, event, pre_check):
        parked = [entry.queued.pod for entry in self.entries.values() if entry.parked_until]
        super().event(event, lambda pod: pod not in parked[16:] and pre_check(pod))


class Bounded(Plain):
    def add(self, pod):
        if len(self.entries) < 1024:
            super().add(pod)


class JoinsNames(Plain):
    def key(self, pod):
        return pod.key.replace("/", "-")


class Subtracts(Plain):
    """Its comparison of priorities overflows."""

    def rank(self, entry):
        def compare(one, other):
            return (other - one + 2**31) % 2**32 - 2**31

        return cmp_to_key(compare)(entry.queued.pod.priority), entry.queued.queued_at


class Undeleting(Secretive):
    def delete(self, pod):
        if (entry := self.entries.get(pod.uid)) and not entry.parked_until:
            super().delete(pod)


class GatesOnlyNewPods(NeverParks):
    def refusers(self, pod):
        return set() if self.entries[pod.key].queued.attempts else super().refusers(pod)


class DropsAfterDone(Plain):
    def fail(self, queued):
        return queued.pod.uid not in self.flights or super().fail(queued)


class RequeuesOnUpdate(Plain):
    def update(self, old, new):
        if new.uid in self.flights:
            self.entries[new.key] = Entry(QueuedPod(new, self.now()))
        super().update(old, new)
