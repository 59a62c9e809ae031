"""However workers, binds and edits interleave, no node is overcommitted and no pod is lost."""

from dataclasses import replace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from vcspec_reference import Pod, VirtualClock
from vcspec_reference.scheduler.scheduler import Scheduler

names = st.sampled_from("abc")
cpus = st.integers(1, 2)
troubles = st.sampled_from(
    ["", "gate", "stall attempt", "stall bind", "stall next", "refuse bind", "refuse snapshot"]
)


class SchedulerMachine(RuleBasedStateMachine):
    @initialize(workers=st.integers(1, 3), cpu=cpus)
    def begin(self, workers, cpu):
        self.clock = VirtualClock(1_000_000)
        self.scheduler = Scheduler(self.clock, frozenset(), workers)
        self.uids = {}
        self.capacity = {}
        self.broken = set()
        self.created = 0
        self.add_node(cpu)

    def fresh(self, name):
        self.created += 1
        return f"{name}#{self.created}"

    @rule(cpu=cpus)
    def add_node(self, cpu):
        if len(self.scheduler.nodes) < 2:
            self.capacity[name := self.fresh("node")] = cpu
            self.scheduler.add_node(name, cpu)
            self.scheduler.tick()

    @rule()
    def remove_an_empty_node(self):
        for name in [name for name, node in self.scheduler.nodes.items() if not node.pods][:1]:
            self.scheduler.remove_node(name)
            self.scheduler.tick()

    @rule(name=names, cpu=cpus, priority=st.integers(0, 2), trouble=troubles)
    def submit(self, name, cpu, priority, trouble):
        self.remove(name)
        how, _, call = trouble.partition(" ")
        if how == "stall":
            self.scheduler.faults.stall(call, f"default/{name}")
        elif how == "refuse":
            self.scheduler.faults.refuse(call, f"default/{name}", "error", None)
        self.broken |= {(call, f"default/{name}")} if call else set()
        self.uids[name] = self.fresh(name)
        self.scheduler.submit(Pod(self.uids[name], name, priority=priority), cpu, how == "gate")
        self.scheduler.tick()

    @rule(order=st.permutations("abc"), cpu=cpus, replaced=st.booleans())
    def race_two_workers(self, order, cpu, replaced):
        self.submit(order[0], cpu, 0, "stall attempt")
        self.submit(order[1], cpu, 0, "stall next")
        if replaced:
            self.submit(order[0], 1, 0, "")

    @rule(ungate=st.booleans())
    def edit_all(self, ungate):
        for uid in self.uids.values():
            pod = self.scheduler.pods[uid].pod
            self.scheduler.edit(replace(pod, labels={"edit": self.fresh("")}), ungate)
            self.scheduler.tick()

    @rule(name=names)
    def remove(self, name):
        if name in self.uids:
            self.scheduler.remove(self.uids.pop(name))
            self.scheduler.tick()

    @rule(which=st.integers(0, 5))
    def mend(self, which):
        if self.broken:
            fault = sorted(self.broken)[which % len(self.broken)]
            self.broken.remove(fault)
            self.scheduler.faults.mend(*fault)
            self.scheduler.tick()

    @rule(milliseconds=st.sampled_from([500, 2000]))
    def advance(self, milliseconds):
        end = self.clock.time + milliseconds
        while self.clock.time < end:
            self.clock.time = min(end, self.clock.time + (self.scheduler.next_tick() or end))
            self.scheduler.tick()

    def free(self, node):
        bound = sum(pod.cpu for pod in self.scheduler.pods.values() if pod.node == node)
        return self.capacity[node] - bound

    def waiting(self):
        return {uid: p for uid, p in self.scheduler.pods.items() if not p.node and not p.gated}

    @invariant()
    def no_node_is_overcommitted(self):
        assert all(self.free(node) >= 0 for node in self.scheduler.nodes)

    @invariant()
    def every_waiting_pod_is_in_exactly_one_place(self):
        placed = [uid for place in vars(self.scheduler.queue.places()).values() for uid in place]
        binding = [uid for node in self.scheduler.nodes.values() for uid in node.pods]
        for uid in self.waiting():
            assert (placed + binding).count(uid) == 1

    @invariant()
    def a_gated_pod_gets_no_bind_request(self):
        assert not any(self.scheduler.binds[u] for u, p in self.scheduler.pods.items() if p.gated)

    def teardown(self):
        """Once nothing is broken, every pod that fits is bound."""
        if not hasattr(self, "scheduler"):
            return
        while self.broken:
            self.mend(0)
            self.no_node_is_overcommitted()
            self.every_waiting_pod_is_in_exactly_one_place()
        self.advance(12_000)  # the longest backoff, and well short of the sweep
        room = max(map(self.free, self.scheduler.nodes), default=0)
        assert all(pod.cpu > room for pod in self.waiting().values())
        assert not self.scheduler.queue.places().in_flight


TestSchedulerInvariants = SchedulerMachine.TestCase
TestSchedulerInvariants.settings = settings(
    max_examples=400, stateful_step_count=40, derandomize=True, deadline=None, database=None
)
