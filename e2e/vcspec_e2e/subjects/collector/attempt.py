"""A collector case in real time."""

import math
from typing import TYPE_CHECKING

from vcspec.target_api import (
    Advance,
    CollectorExpect,
    Mend,
    Refuse,
    Reply,
    Scenario,
    Stall,
    Start,
    State,
    Step,
    Stop,
    TargetError,
    needs,
)
from vcspec.target_api import collector_verbs as verbs
from vcspec_e2e import labels
from vcspec_e2e.run import Behind, LiveRun
from vcspec_e2e.subjects.attempt import Attempt, exceeds
from vcspec_e2e.subjects.collector.pacing import Pacer, can_fail
from vcspec_e2e.subjects.collector.timetable import Slot, timetable
from vcspec_e2e.subjects.collector.world import World
from vcspec_e2e.subjects.probe import QUIET
from vcspec_reference.clock import whole_second

if TYPE_CHECKING:
    from vcspec_e2e.subjects.collector.subject import Collector

_QUICK_START = 2.0  # seconds: a collector that takes longer has the case's clock stand still for it
_RUN_SECONDS = 300  # for a real pod, whose image may have to be pulled


class CollectorAttempt(Attempt):
    """Real time may run past the case's clock. The view then leaves out what happened to a Job at
    or after a deadline that the case has yet to reach. Anything earlier shows, and fails it."""

    lasting = frozenset({"gone"})

    def __init__(
        self,
        run: LiveRun,
        scenario: Scenario,
        collector: "Collector",
        lead: int,
        workers: int | None,
    ) -> None:
        super().__init__(run, scenario, collector.controls.faults)
        self._collector = collector
        self._jobs = collector.jobs
        self._lead = lead
        self._workers = workers
        self._pause = math.ceil(collector.start_seconds) * (collector.start_seconds > _QUICK_START)
        self._slots = timetable(scenario, lead)
        self._slot = Slot(scenario.given.start, 0, math.inf, {}, None)
        self._zero: int | None = None  # the server's whole second at which the case's clock is 0
        self._zero_of: dict[str, int] = {}  # as it is at each Job's deadline: some steps move it
        self._world = World(self, collector)
        self._acted = -math.inf  # when the last action ended
        needed = needs(scenario)
        self._can_fail, self._pacer = can_fail(needed), None
        if collector.interceptor and (self._can_fail or "freeze_cache" in needed):
            self._pacer = Pacer(run, scenario, collector.traits, collector.interceptor, self.place)
        if "run_job" not in needed:
            self.namespace_labels = {labels.NO_WEBHOOK: "true"}  # which would refuse set_ttl
        run.mirror(self._jobs.resource)
        if self._pacer and self._can_fail:
            self.interceptor.pace(self._job_namespaces())

    def perform(self, index: int, step: Step) -> Reply:
        slot = self._slots[index]
        if self._zero is None and not isinstance(step, verbs.CreateJob | verbs.AddDependant):
            first = min(slot.begin, self.scenario.given.start - self._lead)
            self._zero = math.ceil(self.run.pulse.earliest() - first / 1000)
        if isinstance(step, CollectorExpect):
            self._slot = slot
            return {"state": self._expect(step)}
        if not isinstance(step, Advance):
            self._act(step, slot)
        self._slot = slot
        if self._pacer:
            self.run.sleep_until(self._real(slot.begin))
            self._pacer.follow(step, self._real(0))
            self._acted = self.run.pulse.earliest()
        return {"state": self._view()}

    def overshot(self, step: CollectorExpect, state: State) -> bool:
        objects = state["objects"]
        return (
            any(objects.get(name) != "kept" for name in step.kept)
            or any(name not in objects for name in step.terminating)
            or exceeds(state.get("reads", {}), step.reads)
            or exceeds(state.get("deletes", {}), step.deletes)
        )

    def close(self) -> None:
        """A Job that is left would go on being retried, and use up the burst that all share."""
        if self._pacer and self._can_fail:
            self._world.clear()
        for step in self.scenario.steps:
            if isinstance(step, Refuse | Stall):
                self.mend(step)
        if self._pacer:
            self.interceptor.thaw(self.namespaces.values())
            if self._can_fail:  # and so it runs alone
                self.interceptor.stop_pacing()

    def _real(self, milliseconds: float) -> float:
        return (self._zero or 0) + milliseconds / 1000

    def _act(self, step: Step, slot: Slot) -> None:
        run = self.run
        run.sleep_until(self._real(slot.begin))
        for job, due in () if self._pacer or self._can_fail else self._slot.deadlines.items():
            if due <= slot.now and (job == slot.job or isinstance(step, Stop)):
                self._await_collection(job)
        self._slot = slot
        getattr(self if hasattr(self, step.verb) else self._world, step.verb)(step)
        self._acted = run.pulse.earliest()
        if (late := run.pulse.latest() + run.skew - self._real(slot.limit)) > 0:
            raise Behind(f"{step.verb} ended {late:.1f} s after a deadline that it had to precede")
        if self._pacer and slot.job and not isinstance(step, verbs.CreateJob):
            self._pacer.require_undisturbed(self.place(slot.job), self._acted)

    def _await_collection(self, job: str) -> None:
        """In a case, what is due has happened before the next step."""
        if self._collector.running and not self._collector.probe.deaf:
            self.run.wait(lambda: self._world.seen(job).deleted_by, self.run.tolerance)

    def _expect(self, step: CollectorExpect) -> State:
        slot, run, collector = self._slot, self.run, self._collector
        ahead = [self._real_deadline(job) for job in slot.deadlines if job in step.kept]
        due = min(ahead, default=math.inf)
        if due - self._real(slot.begin) <= 1:
            # A collector that would delete early must not pass by being starved until it is time.
            run.sleep_until(due - 1)
            answered = collector.heard(due - 1)
            if answered and answered >= due and not self.overshot(step, self._view()):
                raise Behind("the collector did not answer within the last second of a TTL")
        run.sleep_until(self._real(slot.begin))
        since = max(self._real(slot.begin), self._acted)
        return self.judge(step, since, self._view, collector.catch_up)

    def _real_deadline(self, job: str) -> float:
        """The soonest that it may go. Infinite unless the case has it still ahead."""
        due = self._slot.deadlines.get(job, -math.inf)
        return self._zero_of[job] + due / 1000 - self.run.skew if due > self._slot.now else math.inf

    def _view(self) -> State:
        return self._world.view(self._real_deadline)

    # The verbs that bear on time, or on the collector itself. The rest are the world's.

    def run_job(self, step: verbs.RunJob) -> None:
        self._world.create(step.job, step.ttl, finalizer=False, runs=True)

        def completed_at() -> float | None:
            return self._jobs.completed_at(self._world.seen(step.job).latest)

        if not self.run.wait(completed_at, _RUN_SECONDS):
            raise TargetError(f"a real Job did not complete in {_RUN_SECONDS} s; can pods run?")
        self._zero = int(completed_at() or 0) - self._slot.now // 1000
        self._zero_of[step.job] = self._zero

    def set_phase(self, step: verbs.SetPhase) -> None:
        assert self._zero is not None
        due, index = self._slot.deadlines.get(step.job, -math.inf), self._slots.index(self._slot)
        later = zip(self.scenario.steps[index:], self._slots[index:], strict=True)
        starts = sum(isinstance(other, Start) and slot.now < due for other, slot in later)
        self._zero_of[step.job] = zero = self._zero + starts * self._pause
        at = None if step.at is None else zero + whole_second(self._slot.now + step.at) / 1000
        self._world.patch(step.job, {"status": self._jobs.status(step.phase, at)}, "status")

    def stop(self, step: Stop) -> None:
        self._collector.catch_up()
        self._collector.stop()

    def start(self, step: Start) -> None:
        self._collector.start(self._workers)
        self._zero = (self._zero or 0) + self._pause

    def mend(self, step: Refuse | Stall | Mend) -> None:
        if self._pacer and isinstance(step, Mend):
            self._await_news()
        super().mend(step)

    def freeze_cache(self, step: verbs.FreezeCache) -> None:
        self._await_news()
        self.interceptor.freeze(self._job_namespaces())

    def thaw_cache(self, step: verbs.ThawCache) -> None:
        self.interceptor.thaw(self.namespaces.values())

    def _job_namespaces(self) -> list[str]:
        jobs = [s.job for s in self.scenario.steps if isinstance(s, verbs.CreateJob | verbs.RunJob)]
        return [self.place(job)[0] for job in jobs]

    def _await_news(self) -> None:
        """Until the collector has heard of the steps so far. One that we hold up cannot say so."""
        if not self._collector.heard():
            self._collector.catch_up()
            self.run.sleep(QUIET)
