"""Whatever happens to Jobs, calls and the cache: no wrong delete, and every due one in the end."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from vcspec_reference import Collector, CollectorConfig, Job, JobApi, VirtualClock

FINAL = ("Completed", "Failed", "Terminated")
keys = st.sampled_from(["default/a", "default/b", "other/a"])
ttls = st.sampled_from([None, 0, 1, 3])
phases = st.sampled_from([*FINAL, "Running", "Terminating", "Aborted"])
calls = st.sampled_from(["get", "delete"])


def is_due(job, now):
    if job.ttl is None or job.finished_at is None or job.phase not in FINAL or job.deleting:
        return False
    return now >= job.finished_at + job.ttl * 1000


class AuditedApi(JobApi):
    """A Job may still be edited after it was read: only its UID is guarded from then on."""

    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        self.last_read = {}
        self.open_calls = {}

    def get(self, key):
        self.last_read[key] = self.only_call(key, super().get(key))
        return self.last_read[key]

    def delete(self, key, *, uid=None, propagation=None):
        read = self.last_read.pop(key).job
        assert is_due(read, self.clock.now())
        assert (uid, propagation) == (read.uid, "Foreground")
        return self.only_call(key, super().delete(key, uid=uid, propagation=propagation))

    def only_call(self, key, reply):
        assert key not in self.open_calls or self.open_calls[key].status, "two workers on one Job"
        self.open_calls[key] = reply
        return reply


class CollectorMachine(RuleBasedStateMachine):
    @initialize(workers=st.integers(1, 3), start=st.integers(0, 999))
    def begin(self, workers, start):
        self.clock = VirtualClock(1_000_000 + start)
        self.api = AuditedApi(self.clock)
        self.config = CollectorConfig(api=self.api, clock=self.clock, workers=workers)
        self.collector = Collector(self.config)
        self.stale = False
        self.broken = set()
        self.current = {}  # the UID that each key should have, unless it was collected
        self.ever_due = set()
        self.created = 0

    def settle(self):
        self.ever_due |= {j.uid for j in self.api.jobs.values() if is_due(j, self.clock.now())}
        self.collector.tick()
        while self.api.watch and not self.stale:
            self.collector.job_changed(*self.api.watch.popleft())
            self.collector.tick()

    def stamp(self, offset):
        return None if offset is None else (self.clock.now() // 1000 + offset) * 1000

    @rule(key=keys, ttl=ttls, phase=phases)
    def create(self, key, ttl, phase):
        if key in self.api.jobs:
            self.api.erase(self.api.jobs[key])
        self.created += 1
        self.current[key] = f"uid-{self.created}"
        self.api.put(Job(self.current[key], key, ttl, phase, self.stamp(0)))
        self.settle()

    @rule(key=keys, ttl=ttls, phase=phases, offset=st.sampled_from([0, -5, 2, None]))
    def edit(self, key, ttl, phase, offset):
        if job := self.api.jobs.get(key):
            self.api.put(replace(job, ttl=ttl, phase=phase, finished_at=self.stamp(offset)))
            self.settle()

    @rule(milliseconds=st.sampled_from([1, 5, 999, 1000, 3000]))
    def advance(self, milliseconds):
        end = self.clock.time + milliseconds
        while self.clock.time < end:
            self.clock.time = min(end, self.clock.time + (self.collector.next_tick() or end))
            self.settle()

    @rule(call=calls, key=keys, stall=st.booleans(), ttl=ttls)
    def finish_a_job_whose_call_is_broken(self, call, key, stall, ttl):
        self.broken.add((call, key))
        if stall:
            self.api.faults.stall(call, key)
        else:
            self.api.faults.refuse(call, key, "error", None)
        self.create(key, ttl, "Completed")

    @rule()
    def mend_all(self):
        while self.broken:
            self.api.faults.mend(*min(self.broken))
            self.broken.remove(min(self.broken))
            self.settle()

    @rule(stale=st.booleans())
    def hold_watch(self, stale):
        self.stale = stale
        self.settle()

    @rule()
    def restart(self):
        self.api.faults.drop_stalled_calls()
        self.api.open_calls.clear()
        self.api.watch.clear()
        self.collector = Collector(self.config)
        for key, job in list(self.api.jobs.items()):
            self.collector.job_changed(key, job)
        self.settle()

    @invariant()
    def only_a_job_that_was_itself_finished_and_expired_is_gone(self):
        gone = {uid for key, uid in self.current.items() if key not in self.api.jobs}
        assert gone <= self.ever_due

    def teardown(self):
        """Once nothing is broken, every expired Job goes."""
        if not hasattr(self, "api"):
            return
        self.hold_watch(False)
        self.mend_all()
        self.advance(1_010_000)  # the longest retry delay, and the latest deadline
        assert not [job for job in self.api.jobs.values() if is_due(job, self.clock.now())]


TestCollectorInvariants = CollectorMachine.TestCase
TestCollectorInvariants.settings = settings(
    max_examples=120, stateful_step_count=40, derandomize=True, deadline=None, database=None
)
