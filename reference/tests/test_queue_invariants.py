"""Whatever is done to the queue, no pod is lost or doubled, order holds, and backoff ends."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from vcspec_reference import PROFILES, Event, Pod, QueueConfig, SchedulingQueue, Trait, VirtualClock

HINTS = {
    "Fit": {"Node/Add": "queue", "Pod/UpdatePodLabel": "queue"},
    "Quota": {"PersistentVolumeClaim/Add": "error", "Node/Add": "skip"},
}
EVENTS = [Event("Node", "Add"), Event("PersistentVolumeClaim", "Add"), Event("*", "*")]
MAX_PARKED = 20_000
SWEEP_PERIOD = 30_000

names = st.sampled_from(["a", "b", "c", "d"])
plugins = st.frozensets(st.sampled_from(sorted(HINTS)))


class QueueMachine(RuleBasedStateMachine):
    """Plays a scheduler that keeps the queue's contract, with its own record of every pod."""

    @initialize(
        profile=st.sampled_from(sorted(PROFILES)),
        start=st.integers(0, 999),
        early_pop=st.booleans(),
        hints_on=st.booleans(),
        max_backoff=st.sampled_from([0, 1500, 10_000]),
    )
    def build(self, profile, start, early_pop, hints_on, max_backoff):
        self.clock = VirtualClock(1_000_000 + start)
        self.pods = {}  # those that the queue must not lose
        self.arrived = {}  # when each was last added or returned
        self.held = {}
        self.erred = set()
        self.gated = set()
        self.config = QueueConfig(
            clock=self.clock,
            traits=PROFILES[profile].without_defects().traits,
            early_pop=early_pop,
            hints_on=hints_on,
            max_backoff=max_backoff,
            max_parked=MAX_PARKED,
            hints=HINTS,
            admits=lambda plugin, pod: plugin != "Quota" or pod.uid not in self.gated,
        )
        self.queue = SchedulingQueue(self.config)
        for name in "abc":
            self.add(name, priority=0, urgency=None)

    def rank(self, name):
        pod = self.pods[name]
        urgency = int(pod.urgency or 0) if Trait.URGENCY_ORDER in self.config.traits else 0
        return -urgency, -pod.priority, self.arrived[name]

    @rule(name=names, priority=st.integers(-1, 1), urgency=st.sampled_from([None, "100"]))
    def add(self, name, priority, urgency):
        if name not in self.held:
            self.pods[name] = Pod(name, name, priority=priority, urgency=urgency)
            self.arrived[name] = self.clock.time
            self.queue.add(self.pods[name])

    @rule(name=names, label=st.sampled_from("xy"), tolerations=st.integers(0, 1))
    def update(self, name, label, tolerations):
        if old := self.pods.get(name):
            self.pods[name] = replace(old, labels={"app": label}, tolerations=tolerations)
            self.queue.update(old, self.pods[name])

    @rule(name=names)
    def delete(self, name):
        if name in self.pods and name not in self.held:
            self.queue.delete(self.pods.pop(name))

    @rule(name=names)
    def activate(self, name):
        self.queue.activate(Pod(name, name))

    @rule(name=names)
    def flip_gate(self, name):
        self.gated ^= {name}

    @rule(event=st.sampled_from(EVENTS))
    def event(self, event):
        self.queue.event(event)

    @rule()
    def pop_takes_the_best_pod_that_may_go(self):
        before = self.queue.places()
        early = set(before.backoff) - self.erred if self.config.early_pop else set()
        queued = self.queue.pop()
        if queued is None:
            assert not before.active
            assert not early
            return
        name = queued.pod.uid
        if before.active:
            assert name in before.active
            assert self.rank(name) == min(map(self.rank, before.active))
        else:
            assert name in early
        self.held[name] = queued

    @precondition(lambda self: self.held)
    @rule(data=st.data(), rejectors=plugins, pending=plugins)
    def fail(self, data, rejectors, pending):
        name = data.draw(st.sampled_from(sorted(self.held)))
        queued = self.held.pop(name)
        queued.rejectors, queued.pending = rejectors, pending
        self.arrived[name] = self.clock.time
        assert self.queue.fail(queued)
        erred = not rejectors | pending and name in self.queue.places().backoff
        self.erred = self.erred | {name} if erred else self.erred - {name}

    @precondition(lambda self: self.held)
    @rule(data=st.data())
    def done(self, data):
        name = data.draw(st.sampled_from(sorted(self.held)))
        del self.held[name], self.pods[name]
        self.queue.done(name)

    @rule(by=st.sampled_from([1, 499, 999, 1000, 2000, 11_000, 30_000]))
    def advance(self, by):
        while by:
            due = self.queue.next_tick()
            stride = by if due is None else min(by, max(due, 1))
            self.clock.time += stride
            self.queue.tick()
            by -= stride

    @invariant()
    def every_pod_is_in_exactly_one_place(self):
        places = self.queue.places()
        self.erred &= set(places.backoff)
        queued = [*places.active, *places.backoff, *places.parked]
        assert sorted([*queued, *self.held]) == sorted(self.pods)
        assert sorted(places.in_flight) == (sorted(self.held) if self.config.hints_on else [])
        assert sum(self.queue.gauges().values()) == len(queued)

    @invariant()
    def backoff_ends_within_a_second_of_the_maximum(self):
        # With hints off even a pod that owes no backoff goes there, and waits for one flush.
        for name in self.queue.places().backoff:
            assert self.clock.time - self.arrived[name] < self.config.max_backoff + 1000

    @invariant()
    def only_a_gated_pod_outstays_the_sweep(self):
        for name in self.queue.places().parked:
            overdue = self.clock.time - self.arrived[name] > MAX_PARKED + SWEEP_PERIOD
            assert not overdue or self.queue.get(self.pods[name].key).gated_by

    def teardown(self):
        """Once the gates open, time alone makes every queued pod active."""
        if hasattr(self, "queue"):
            self.gated.clear()
            self.advance(MAX_PARKED + SWEEP_PERIOD + self.config.max_backoff + 1000)
            assert set(self.queue.places().active) == self.pods.keys() - self.held.keys()


TestQueueInvariants = QueueMachine.TestCase
TestQueueInvariants.settings = settings(
    max_examples=100, stateful_step_count=50, derandomize=True, deadline=None, database=None
)
