"""A scheduler case in real time."""

import bisect
import math

from vcspec.target_api import Brief, Reply, SchedulerExpect, State, Step, compare, key_of
from vcspec.target_api import common_verbs as common
from vcspec.target_api import scheduler_verbs as verbs
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.kube.resources import PODS
from vcspec_e2e.subjects.attempt import meets
from vcspec_e2e.subjects.component import QUIET
from vcspec_e2e.subjects.journal import Journal
from vcspec_e2e.subjects.scheduler.subject import Schedulers, order_matters
from vcspec_e2e.subjects.scheduler.world import World
from vcspec_reference.rules.scheduler.cluster import Cluster

_ECHO = 0.4  # seconds within which a second bind belongs to the first: Volcano sends one at once
_PROMPT = 0.2  # seconds within which a retry belongs to the whole second, and to no later flush
_STARTS = 6  # to get a scheduler going at the moment within a second that a case asks for


class SchedulerAttempt(World):
    """A scheduler's timers count from its last failure and fire on whole seconds. So the case's
    clock may slip by whole seconds, to stay in the second in which that failure really came."""

    lasting = frozenset({"bound"})

    def __init__(self, schedulers: Schedulers, scenario: Brief, lead: int) -> None:
        super().__init__(schedulers, scenario)
        self.run.informer(PODS)
        self._now = scenario.given.start
        self._zero = 0  # the server's whole second at which the case's clock is 0
        self._slipped = False
        self._lost: set[str] = set()  # keys of the pods whose binds are stored, but not answered
        self._stuck: set[str] = set()  # pods that were waited for in vain
        self._terminating: list[tuple[int, str]] = []  # each pod, after when it is to go
        self.journal = Journal(self.run, scenario, schedulers.offers, lambda: self.view(math.inf))

    def take_steps(self) -> None:
        """Only after closing steps can a rule tell a late bind from one that is still to come."""
        super().take_steps()
        history = self.journal.history
        history.timely = self.scenario.expects and not (self.failed or self.scenario.exact)
        if history.timely:
            self._conclude()
        if broken := self.journal.broken():
            self.run.clock.require_idle(self.started)
            self.doubtful |= not any(rule.live for rule in broken)
            self.failed = True

    def _conclude(self) -> None:
        history, cluster = self.journal.history, Cluster(self.journal.history)
        linger = self.run.tolerance + QUIET if self.scenario.by_rules else 0

        def pending() -> bool:
            list(cluster.catch_up())
            owed = any(history.time < due for _, due in cluster.owed())
            return owed or history.time < cluster.quiet_since + linger * 1000

        self.run.sleep_until(self._zero + self._now / 1000)
        self.clear_faults(linger)
        self.journal.wait(0, pending)
        history.closed = True

    def perform(self, index: int, step: Step) -> Reply:
        if index == 0:
            self._begin()
        if isinstance(step, common.Advance):
            self._now += step.by
            return {"state": self._view()}
        self.run.sleep_until(self._moment(index))
        while self._terminating and self._terminating[0][0] <= self._now:  # as its kubelet would
            self._act(index, verbs.RemovePod(pod=self._terminating.pop(0)[1], marked=True))
        if isinstance(step, SchedulerExpect):
            self.journal.step = index
            return {"state": self._expect(step) if self.scenario.expects else self._view()}
        self._act(index, step)
        return {"state": self._view()}

    def catch_up(self, since: float) -> None:
        self._scheduler.probe(since)

    def _begin(self) -> None:
        given = self.scenario.given
        if self._scheduler is not self._schedulers.shared and given.running:
            self._start_at(given.start / 1000)
        self.place("default")
        self._zero = math.ceil(self.run.clock.earliest() - given.start / 1000)

    def _start_at(self, fraction: float) -> None:
        """A flush that counts from the start shows only if that is well into a second. A pod that
        awaits the scheduler is tried a few tenths after that, long before it is called ready."""
        for _ in range(_STARTS):
            tried, asked = self._scheduler.create_canary(), self.run.clock.earliest()
            self.start()
            began = tried()  # one that tries nothing fails its case, whenever it began
            if not (fraction and began) or 0.1 <= (began - fraction) % 1 <= 0.45:
                return
            self._scheduler.stop()
            self.run.sleep((fraction + 0.25 - (began - asked) - self.run.clock.earliest()) % 1)
        raise Behind("the scheduler did not start at the moment within a second that the case has")

    def _moment(self, index: int) -> float:
        """Early enough in its second for the next action to end within that second."""
        second, begin, later = self._now // 1000, self._now, self._now
        for step in self.scenario.steps[index:]:
            if isinstance(step, common.Advance):
                later += step.by
            elif not isinstance(step, SchedulerExpect) and later // 1000 == second:
                begin = min(begin, 1000 * second + 500)
        return self._zero + begin / 1000

    def _second_ends(self) -> int:
        return self._zero + self._now // 1000 + 1

    def _view(self) -> State:
        return self.view(self._second_ends())

    def _act(self, index: int, step: Step) -> None:
        run = self.run
        self._settle()
        backing_off = {pod for pod in self._on_a_timer() if not self._view()["nodes"][pod]}
        self.do(index, step)
        acted, ends = run.clock.latest(), self._second_ends()
        if self.refused or self._lost:
            self._settle()
        if isinstance(step, verbs.SubmitPod) and (step.gated or key_of(step.pod) in self._lost):
            self._await_echo(step.pod)
        timed = self._on_a_timer()
        if any(ends <= call.received < acted for pod in backing_off for call in timed.get(pod, ())):
            raise Behind(f"a bind was retried before {step.verb} had ended")
        failed = [self._failure_of(p) for p in timed.keys() - backing_off if not self.node(p)]
        if not backing_off & timed.keys():
            self._slip(math.floor(max(failed, default=run.clock.earliest())) + 1 - ends)
        elif any(moment >= ends for moment in failed):
            raise Behind("failures that belong in one second fell in two")

    def _on_a_timer(self) -> dict[str, list[Call]]:
        """A pod that is tried four times in a second has no schedule to keep up with."""
        return {
            pod: calls
            for pod, calls in self.timed_binds().items()
            if len(calls) < 4 or calls[-1].received - calls[-4].received >= 1
        }

    def _failure_of(self, pod: str) -> float:
        """The moment from which the backoff of a pod that has just been refused counts."""
        self._await_echo(pod)
        first, *later = (call.received for call in self.binds()[pod])
        return later[0] if later and later[0] - first < _ECHO else first

    def _await_echo(self, pod: str) -> None:
        """A next step during the second of Volcano's two binds would meet the room taken."""

        def echoed() -> bool:
            return sum(bool(call.status) for call in self.binds().get(pod, ())) > 1

        if self._scheduler.running and self.run.wait(echoed, _ECHO):
            self.run.sleep(QUIET / 3)

    def _slip(self, seconds: int) -> None:
        if seconds > 0:
            self._zero += seconds
            self._slipped = True

    def _settle(self) -> None:
        """In a case, the scheduler has done all that it can before the next step. A stuck pod is
        waited for once, or else every later step would take the whole tolerance."""
        run, listening = self.run, self._scheduler.listening
        if listening and not run.wait(lambda: self.unsettled() <= self._stuck, run.tolerance):
            self._stuck = self.unsettled()

    def _expect(self, step: SchedulerExpect) -> State:
        def view() -> State:
            """A busy machine may delay a retry by seconds, and the case's clock then follows it."""
            behind = math.floor(self.run.clock.latest()) + 1 - self._second_ends()
            for late in range(behind + 1 if self.refused else 0):
                if meets(step, self.view(self._second_ends() + late)):
                    self._slip(late)
                    break
            return self._view()

        if state := self._state_if_late(step):
            self.run.clock.require_calm(self.started)
            self.doubtful = True
            return state
        state = self.judge(step, self.run.clock.earliest(), view)
        # A late retry can miss a refusal, and the bind that follows then looks early.
        self.doubtful |= any(map(state["nodes"].get, self.timed_binds().keys() & step.unbound))
        if self.scenario.given.start % 1000 and meets(step, state):
            retries = (calls[-1] for pod, calls in self.timed_binds().items() if pod in step.bound)
            if any(call.received > self._zero + self._now / 1000 + _PROMPT for call in retries):
                raise Behind("a retry came too late to show that it was timed by the whole second")
        reordered = self._slipped and order_matters(self.scenario) and not self.refused
        if reordered and not meets(step, state):
            raise Behind("steps of one second took longer, which can change the order of retries")
        return state

    def _state_if_late(self, step: SchedulerExpect) -> State | None:
        """A retry or a counted request has no tolerance once a newer pod has been tried."""

        def owed() -> bool:
            binds, timed = self.binds(), self.timed_binds()
            off = (m for p, n in step.binds.items() for m in compare(p, n, len(binds.get(p, ()))))
            refused = (not timed[pod][-1].succeeded for pod in timed.keys() & step.bound)
            return any(not count.too_many for count in off) or any(refused)

        run = self.run
        if run.wait(lambda: not owed(), self._zero + self._now / 1000 - run.clock.earliest()):
            return None
        if not self._scheduler.probe():
            return None
        run.sleep(QUIET)
        state = self._view()
        return state if owed() and not meets(step, state) else None

    # The verbs that bear on time, or on the scheduler itself. The rest are the world's.

    def start(self, step: common.Start | None = None) -> None:
        """With several workers, pods that are let out together would race for the room."""
        self._scheduler.start(self.scenario.given.workers or 1)

    def stop(self, step: common.Stop) -> None:
        self._scheduler.stop()

    def remove_pod(self, step: verbs.RemovePod) -> dict[str, float]:
        """A terminating pod goes by a step of its own, once the case's clock has got so far."""
        if not (step.grace and self.node(step.pod) and self._cpus[step.pod]):
            self.delete_pod(step)
            return {"grace": 0}
        grace = {"gracePeriodSeconds": math.ceil(step.grace / 1000)}
        self.run.api.request("DELETE", PODS.path_of(self._pods[step.pod]), grace)
        bisect.insort(self._terminating, (self._now + step.grace, step.pod))
        return {"grace": math.inf}

    def refuse(self, step: common.Refuse) -> None:
        (self._lost if step.answer == "lost" else self.refused).add(key_of(step.of))
        super().refuse(step)

    def mend(self, step: common.Refuse | common.Stall | common.Mend) -> None:
        """Whatever the scheduler makes of a refusal or of an answer, it does before we go on."""
        binds = self.binds()
        stalled = [call for calls in binds.values() for call in calls if call.status is None]
        if not stalled:
            self._scheduler.probe()
        self.run.sleep(QUIET if stalled else QUIET / 3)
        super().mend(step)
        if ours := [call for call in stalled if (call.namespace, call.name) == self.place(step.of)]:
            self.run.wait(lambda: all(call.status for call in ours), self.run.tolerance)
            self.run.sleep(QUIET)
