"""A collector case in real time."""

import math

from vcspec.target_api import Brief, CollectorExpect, Reply, State, Step, TargetError, needs
from vcspec.target_api import collector_verbs as verbs
from vcspec.target_api import common_verbs as common
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.subjects.attempt import overshot
from vcspec_e2e.subjects.collector.journal import CollectorJournal
from vcspec_e2e.subjects.collector.pacing import Pacer
from vcspec_e2e.subjects.collector.subject import Collector, can_fail
from vcspec_e2e.subjects.collector.timetable import Slot, timetable
from vcspec_e2e.subjects.collector.world import World
from vcspec_e2e.subjects.component import QUIET
from vcspec_reference.clock import whole_second

_QUICK_START = 2.0  # seconds: a collector that takes longer has the case's clock stand still for it
_RUN_SECONDS = 300  # for a real pod, whose image may have to be pulled


class CollectorAttempt(World):
    """Real time may run past the case's clock. The view then leaves out what happened to a Job at
    or after a deadline that the case has yet to reach. Anything earlier shows, and fails it."""

    lasting = frozenset({"gone"})
    journal: CollectorJournal

    def __init__(self, collector: Collector, scenario: Brief, lead: int) -> None:
        collector = collector.playing(scenario)
        self._lead, self._workers = lead, collector.arrange(scenario)
        super().__init__(collector, scenario)
        took = self._component.start_seconds
        self._pause = math.ceil(took) if took > _QUICK_START else 0
        self._slots = timetable(scenario, lead)
        self._slot = Slot(scenario.given.start, 0, math.inf, {}, None)
        self._zero: int | None = None  # the server's whole second at which the case's clock is 0
        self._zero_of: dict[str, int] = {}  # as it is at each Job's deadline: some steps move it
        self._acted = -math.inf  # when the last action ended
        self._definite = False  # an expectation failed in a way that no delay explains
        needed = needs(scenario)
        self._can_fail, self._pacer = can_fail(needed), None
        self._held = self._can_fail or "freeze_cache" in needed  # so what is due may not happen
        if self.controls.interceptor and self._held and scenario.exact:
            self._pacer = Pacer(self, collector.profile.traits)
        if "run_job" not in needed:
            self.namespace_labels = {labels.NO_WEBHOOK: "true"}  # which would refuse set_ttl
        self.run.informer(self._jobs.resource)
        if self._pacer and self._can_fail:
            self.interceptor.paced.update(self._job_namespaces())
        elif self.controls.interceptor and self._can_fail:
            for namespace in self._job_namespaces():
                self.interceptor.vary_errors(namespace)
        self.journal = CollectorJournal(self.run, scenario, collector.offers, self.changes)
        self.journal.history.timely = not self._pacer

    def take_steps(self) -> None:
        """An attempt that fell behind still counts if it shows what no delay can explain."""
        try:
            super().take_steps()
            if not (self.failed or self.scenario.exact):
                self._conclude()
        except Behind:
            self.journal.history.timely = False
            if not self.journal.broken():
                raise
        broken = self.journal.broken()
        self.failed |= bool(broken)
        self.doubtful = self.failed and not (self._definite or any(rule.live for rule in broken))

    def perform(self, index: int, step: Step) -> Reply:
        slot = self._slots[index]
        if self._zero is None and not isinstance(step, verbs.CreateJob | verbs.AddDependant):
            first = min(slot.begin, self.scenario.given.start - self._lead)
            self._zero = math.ceil(self.run.clock.earliest() - first / 1000)
        if isinstance(step, CollectorExpect):
            self._slot, self.journal.step = slot, index
            return {"state": self._expect(step)}
        if not isinstance(step, common.Advance):
            self._act(index, step, slot)
        self._slot, self.journal.step = slot, index
        if self._pacer:
            following = next(iter(self.scenario.steps[index + 1 :]), None)
            if isinstance(step, common.Advance) and isinstance(following, CollectorExpect):
                self._answers_too_late(following)  # its canary must go out before that second ends
            self.run.sleep_until(self._real(slot.begin))
            self._pacer.follow(step, self._real(0))
            self._acted = self.run.clock.earliest()
        return {"state": self.view()}

    def _heard(self, since: float = math.inf) -> float | None:
        """When it had heard of all before `since`. None if it is off, unresponsive or held up."""
        held_up = self.interceptor.holds_a_call if self.controls.interceptor else lambda: False
        return self._component.probe(since, excused=held_up)

    def catch_up(self, since: float = math.inf) -> None:
        """Our own watch must have heard as well."""
        if not self._heard(since):
            self._collector.watch.require_answer("has gone silent")

    def close(self) -> None:
        """A Job that is left would go on being retried, and use up the burst that all share."""
        if self.controls.interceptor and self._can_fail:
            for made in self._made.values():
                self.run.api.delete(made.resource, made.stored)
        for step in self.scenario.steps:
            if isinstance(step, common.Refuse | common.Stall):
                self.mend(step)
        if self.controls.interceptor:
            self.interceptor.thaw(self.namespaces.values())
        if self._pacer and self._can_fail:  # and so it runs alone
            self.interceptor.stop_pacing()
        if self._collector.marks or "break_watch" in needs(self.scenario):
            self._component.stop()  # the next case gets one that is not deaf, or backing off

    def _real(self, milliseconds: float) -> float:
        return (self._zero or 0) + milliseconds / 1000

    def _act(self, index: int, step: Step, slot: Slot) -> None:
        run = self.run
        run.sleep_until(self._real(slot.begin))
        for job, due in () if self._pacer else self._slot.deadlines.items():
            if due <= slot.now and (job == slot.job or isinstance(step, common.Stop)):
                self._await_collection(job)
        self._slot = slot
        self.do(index, step)
        self._acted = run.clock.earliest()
        late = run.clock.latest() + run.skew - self._real(slot.limit)
        if late > 0 and self.scenario.expects:
            raise Behind(f"{step.verb} ended {late:.1f} s after a deadline that it had to precede")
        if self._pacer and slot.job and not isinstance(step, verbs.CreateJob):
            self._pacer.require_undisturbed(self.place(slot.job), self._acted)

    def _conclude(self) -> None:
        """The closing steps. A wrong collector gets its chance before and after faults end."""
        self.run.sleep_until(self._real(self._slot.now))
        linger = self.run.tolerance + QUIET if self.scenario.by_rules else 0
        self.clear_faults(linger)
        self.journal.close(linger, self.cascading)
        self.run.clock.require_calm(self.started)

    def _await_collection(self, job: str) -> None:
        """In a case, what is due has happened before the next step."""
        if self._held:
            self._await_news()
        elif self._component.listening:
            self.run.wait(lambda: self.seen(job).deleted_by, self.run.tolerance)

    def _expect(self, step: CollectorExpect) -> State:
        if not self.scenario.expects:
            return self.view()
        if self._answers_too_late(step) and not overshot(step, self.view()):
            if self.scenario.exact:
                raise Behind("the collector did not answer within the last second of a TTL")
            self.run.clock.require_idle(self.started)  # or else it is slow, as it may be
        self.run.sleep_until(self._real(self._slot.begin))
        since = max(self._real(self._slot.begin), self._acted)
        if not self.scenario.exact:  # the journal knows whether it was late while we were busy
            since = max(since, self.run.clock.earliest())
        state = self.judge(step, since, self.view)
        self._definite = overshot(step, state) and (not self._pacer or self._pacer.in_step)
        return state

    def _answers_too_late(self, step: CollectorExpect) -> bool:
        """A collector that would delete early must not pass by being starved until it is time."""
        ahead = [self.deadline(job) for job in self._slot.deadlines if job in step.kept]
        due = min(ahead, default=math.inf)
        if due - self._real(self._slot.begin) > 1:
            return False
        self.run.sleep_until(due - 1)
        return (self._heard(due - 1) or 0) >= due

    def deadline(self, job: str) -> float:
        """The soonest that it may go. Infinite unless the case has it still ahead."""
        due = self._slot.deadlines.get(job, -math.inf)
        return self._zero_of[job] + due / 1000 - self.run.skew if due > self._slot.now else math.inf

    # The verbs that bear on time, or on the collector itself. The rest are the world's.

    def run_job(self, step: verbs.RunJob) -> dict[str, int]:
        self.create(step.job, step.ttl, finalizer=False, runs=True)

        def completed_at() -> float | None:
            return self._jobs.completed_at(self.seen(step.job).latest)

        if not self.run.wait(completed_at, _RUN_SECONDS):
            status = self.seen(step.job).latest.get("status")
            raise TargetError(f"a real Job did not complete in {_RUN_SECONDS} s: {status}")
        self._zero = int(completed_at() or 0) - self._slot.now // 1000
        self._zero_of[step.job] = self._zero
        return {"stored": int(completed_at() or 0) * 1000}

    def set_phase(self, step: verbs.SetPhase) -> dict[str, int | None]:
        assert self._zero is not None
        due, index = self._slot.deadlines.get(step.job, -math.inf), self._slots.index(self._slot)
        later = zip(self.scenario.steps[index:], self._slots[index:], strict=True)
        starts = sum(isinstance(other, common.Start) and slot.now < due for other, slot in later)
        self._zero_of[step.job] = zero = self._zero + starts * self._pause
        at = None if step.at is None else zero + whole_second(self._slot.now + step.at) / 1000
        self.patch(step.job, {"status": self._jobs.status(step.phase, at)}, "status")
        return {"stored": None if at is None else round(at * 1000)}

    def stop(self, step: common.Stop) -> None:
        if self.scenario.exact:
            self.catch_up()
        self._component.stop()
        self.catch_up()  # or its last delete could show once it is off
        self.journal.catch_up()

    def start(self, step: common.Start) -> None:
        self._component.start(self._workers)
        self._zero = (self._zero or 0) + self._pause

    def mend(self, step: common.Refuse | common.Stall | common.Mend) -> None:
        if self._pacer and isinstance(step, common.Mend):
            self._await_news()
        super().mend(step)

    def freeze_cache(self, step: verbs.FreezeCache) -> None:
        if self._pacer:
            self._await_news()
        now = self.run.api.get(self._jobs.resource.path(), limit="1")["metadata"]["resourceVersion"]
        self.interceptor.frozen.update(dict.fromkeys(self._job_namespaces(), int(now)))

    def thaw_cache(self, step: verbs.ThawCache) -> None:
        self.interceptor.thaw(self.namespaces.values())

    def break_watch(self, step: verbs.BreakWatch) -> None:
        interceptor = self.interceptor
        self.run.wait(lambda: interceptor.watches, 1)  # it may have only just listed
        self._component.up_since = self.run.clock.latest() + self.run.tolerance
        if step.how == "expired":
            interceptor.expire_watches()
            unseen = self.run.create_canary(self._jobs.resource, spec=self._jobs.spec(None))
            interceptor.oldest = int(unseen["metadata"]["resourceVersion"])
        interceptor.thaw(self.namespaces.values())
        if step.how == "closed":
            interceptor.close_watches()

    def _job_namespaces(self) -> list[str]:
        jobs = [s.job for s in self.scenario.steps if isinstance(s, verbs.CreateJob | verbs.RunJob)]
        return [self.place(job)[0] for job in jobs]

    def _await_news(self) -> None:
        """Until the collector has heard of the steps so far. One that we hold up cannot say so."""
        if not self._heard():
            self.catch_up()
            self.run.sleep(QUIET)
