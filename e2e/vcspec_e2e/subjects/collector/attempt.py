"""A collector case in real time."""

import math
from collections import Counter
from dataclasses import dataclass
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
    TargetError,
    key_of,
    name_of,
    needs,
)
from vcspec.target_api import collector_verbs as verbs
from vcspec_e2e import labels
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.mirror import Sighting
from vcspec_e2e.kube.resources import CONFIG_MAPS, Object, Resource
from vcspec_e2e.run import Behind, LiveRun
from vcspec_e2e.subjects.attempt import Attempt, exceeds
from vcspec_e2e.subjects.collector.finalizers import release
from vcspec_e2e.subjects.collector.jobs import TTL
from vcspec_e2e.subjects.collector.pacing import Pacer, can_fail
from vcspec_e2e.subjects.collector.timetable import Slot, timetable
from vcspec_e2e.subjects.interceptor import Interceptor
from vcspec_e2e.subjects.probe import QUIET
from vcspec_reference.clock import whole_second

if TYPE_CHECKING:
    from vcspec_e2e.subjects.collector.subject import Collector

_QUICK_START = 2.0  # seconds: a collector that takes longer has the case's clock stand still for it
_RUN_SECONDS = 300  # for a real pod, whose image may have to be pulled


@dataclass(frozen=True)
class _Made:
    resource: Resource
    stored: Object
    job: str  # itself, or its owner
    at: float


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
        super().__init__(run, scenario)
        self._collector = collector
        self._jobs = collector.jobs
        self._lead = lead
        self._workers = workers
        self._pause = math.ceil(collector.start_seconds) * (collector.start_seconds > _QUICK_START)
        self._slots = timetable(scenario, lead)
        self._slot = Slot(scenario.given.start, 0, math.inf, {}, None)
        self._zero: int | None = None  # the server's whole second at which the case's clock is 0
        self._zero_of: dict[str, int] = {}  # as it is at each Job's deadline: some steps move it
        self._made: dict[str, _Made] = {}
        self._acted = -math.inf  # when the last action ended
        needed = needs(scenario)
        self._can_fail, self._pacer = can_fail(needed), None
        if collector.interceptor and (self._can_fail or "freeze_cache" in needed):
            self._pacer = Pacer(run, scenario, collector.traits, collector.interceptor, self.place)
        if "run_job" not in needed:
            self.namespace_labels = {labels.NO_WEBHOOK: "true"}  # which would refuse set_ttl
        run.mirror(self._jobs.resource)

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
            for made in self._made.values():
                self.run.api.delete(made.resource, made.stored)
        for step in self.scenario.steps:
            if isinstance(step, Refuse | Stall):
                self.mend(step)
        if self._pacer and (interceptor := self._collector.interceptor):
            interceptor.thaw(self.namespaces.values())
            if self._can_fail:  # and so it runs alone
                interceptor.stop_pacing()

    def _real(self, milliseconds: float) -> float:
        return (self._zero or 0) + milliseconds / 1000

    def _act(self, step: Step, slot: Slot) -> None:
        run = self.run
        run.sleep_until(self._real(slot.begin))
        for job, due in () if self._pacer or self._can_fail else self._slot.deadlines.items():
            if due <= slot.now and (job == slot.job or isinstance(step, verbs.Stop)):
                self._await_collection(job)
        self._slot = slot
        getattr(self, step.verb)(step)
        self._acted = run.pulse.earliest()
        if (late := run.pulse.latest() + run.skew - self._real(slot.limit)) > 0:
            raise Behind(f"{step.verb} ended {late:.1f} s after a deadline that it had to precede")
        if self._pacer and slot.job and not isinstance(step, verbs.CreateJob):
            self._pacer.require_undisturbed(self.place(slot.job), self._acted)

    def _await_collection(self, job: str) -> None:
        """In a case, what is due has happened before the next step."""
        if self._collector.running and not self._collector.probe.deaf:
            self.run.wait(lambda: self._seen(job).deleted_by, self.run.tolerance)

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

    # What the case can see.

    def _seen(self, name: str) -> Sighting:
        made = self._made[name]
        return self.run.sighting(made.resource, made.stored)

    def _real_deadline(self, job: str) -> float:
        """The soonest that it may go. Infinite unless the case has it still ahead."""
        due = self._slot.deadlines.get(job, -math.inf)
        return self._zero_of[job] + due / 1000 - self.run.skew if due > self._slot.now else math.inf

    def _view(self) -> State:
        calls = self._calls()
        objects = {}
        for name, made in self._made.items():
            seen = self._seen(name)
            deletes = [
                call.received
                for call in (calls.get(key_of(name), ()) if name == made.job else ())
                if call.verb == "delete" and call.succeeded and call.received > made.at
            ]
            if not seen.deleted_by or min([seen.deleted_by, *deletes]) >= self._real_deadline(
                made.job
            ):
                objects[name] = "kept"
            elif not seen.gone:
                objects[name] = "terminating"
        return {"objects": objects} | (self._api_log(calls) if self._collector.controls.log else {})

    def _calls(self) -> dict[str, list[Call]]:
        """The collector's calls about each Job name, up to a deadline that is still ahead."""
        log = self._collector.controls.log
        if log is None:
            return {}
        logged = {namespace: log.calls(namespace) for namespace in self.namespaces.values()}
        lists = [call for call in log.calls("") if call.received > self._collector.up_since]
        calls = {}
        for name, made in self._made.items():
            if name == made.job:  # a later Job of the name takes the place of an earlier
                namespace, short = self.place(name)
                polls = [call for call in lists if call.received > made.at]
                about = [call for call in logged[namespace] if call.name in (short, "")]
                due = self._real_deadline(name)
                calls[key_of(name)] = [call for call in about + polls if call.received < due]
        return calls

    def _api_log(self, calls: dict[str, list[Call]]) -> State:
        names = {made.stored["metadata"]["uid"]: name for name, made in self._made.items()}
        reads: Counter[str] = Counter()
        deletes: Counter[str] = Counter()
        last_delete = {}
        for key, about in calls.items():
            for call in about:
                (deletes if call.verb == "delete" else reads)[name_of(key)] += 1
                if call.verb == "delete":
                    uid = (call.body.get("preconditions") or {}).get("uid")
                    last_delete[name_of(key)] = {
                        "uid": names.get(uid, uid),
                        "propagation": call.body.get("propagationPolicy"),
                    }
        return {"reads": dict(reads), "deletes": dict(deletes), "last_delete": last_delete}

    # The verbs. One about a Job that is gone does nothing.

    def create_job(self, step: verbs.CreateJob) -> None:
        self._create(step.job, step.ttl, finalizer=step.finalizer, runs=False)

    def run_job(self, step: verbs.RunJob) -> None:
        self._create(step.job, step.ttl, finalizer=False, runs=True)

        def completed_at() -> float | None:
            return self._jobs.completed_at(self._seen(step.job).latest)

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
        self._patch(step.job, {"status": self._jobs.status(step.phase, at)}, "status")

    def set_ttl(self, step: verbs.SetTtl) -> None:
        self._patch(step.job, {"spec": {TTL: step.ttl}})

    def touch_job(self, step: verbs.TouchJob) -> None:
        touch = {"vcspec/touched": self.run.new_name()}
        self._patch(step.job, {"metadata": {"annotations": touch}})

    def delete_job(self, step: verbs.DeleteJob) -> None:
        self.run.api.delete(self._jobs.resource, self._made[step.job].stored)
        self._await(step.job, gone=False)

    def add_dependant(self, step: verbs.AddDependant) -> None:
        resource, job = self._jobs.resource, self._made[step.job].stored["metadata"]
        owner = {"apiVersion": resource.api_version, "kind": resource.kind}
        owner |= {"name": job["name"], "uid": job["uid"]}
        metadata = {
            "ownerReferences": [owner | {"blockOwnerDeletion": True}],
            "finalizers": [labels.FINALIZER] * step.finalizer,
        }
        self.run.mirror(CONFIG_MAPS)
        name = self.run.new_name()
        stored = self.run.create(CONFIG_MAPS, job["namespace"], name, metadata=metadata)
        self._made[step.name] = _Made(CONFIG_MAPS, stored, step.job, self.run.pulse.latest())
        self._collector.await_cascade()

    def remove_finalizer(self, step: verbs.RemoveFinalizer) -> None:
        made = self._made[step.name]
        release(self.run.api, made.resource, made.stored)

    def stop(self, step: verbs.Stop) -> None:
        self._collector.catch_up()
        self._collector.stop()

    def start(self, step: Start) -> None:
        self._collector.start(self._workers)
        self._zero = (self._zero or 0) + self._pause

    def refuse(self, step: Refuse) -> None:
        faults = self._collector.controls.faults
        assert faults
        status = 404 if step.answer == "not_found" else 500
        faults.refuse(step.call, *self.place(step.of), status, step.times)

    def stall(self, step: Stall) -> None:
        self._interceptor().stall(step.call, *self.place(step.of))

    def mend(self, step: Refuse | Stall | Mend) -> None:
        faults = self._collector.controls.faults
        assert faults
        if self._pacer and isinstance(step, Mend):
            self._await_news()
        faults.mend(step.call, *self.place(step.of))

    def freeze_cache(self, step: verbs.FreezeCache) -> None:
        self._await_news()
        jobs = [s.job for s in self.scenario.steps if isinstance(s, verbs.CreateJob | verbs.RunJob)]
        self._interceptor().freeze([self.place(job)[0] for job in jobs])

    def thaw_cache(self, step: verbs.ThawCache) -> None:
        self._interceptor().thaw(self.namespaces.values())

    def _interceptor(self) -> Interceptor:
        assert self._collector.interceptor, "only a target with a proxy offers this"
        return self._collector.interceptor

    def _await_news(self) -> None:
        """Until the collector has heard of the steps so far. One that we hold up cannot say so."""
        if not self._collector.heard():
            self._collector.catch_up()
            self.run.sleep(QUIET)

    def _create(self, job: str, ttl: int | None, finalizer: bool, runs: bool) -> None:
        run, resource = self.run, self._jobs.resource
        if old := self._slot.job:
            run.api.delete(resource, self._made[old].stored)
            release(run.api, resource, self._made[old].stored)
            self._await(old, gone=True)
        metadata = {"finalizers": [labels.FINALIZER] * finalizer}
        namespace, name = self.place(job)
        if self._pacer and self._can_fail:
            self._interceptor().pace([namespace])
        spec = self._jobs.spec(ttl, runs)
        stored = run.create(resource, namespace, name, metadata=metadata, spec=spec)
        self._made[job] = _Made(resource, stored, job, run.pulse.latest())
        if stored["spec"].get(TTL) != ttl:  # the cluster gave it a default
            self._patch(job, {"spec": {TTL: ttl}})

    def _patch(self, job: str, changes: Object, *subresource: str) -> None:
        if not self._seen(job).gone:
            path = self._jobs.resource.path_of(self._made[job].stored, *subresource)
            self.run.api.patch(path, changes)

    def _await(self, job: str, gone: bool) -> None:
        """Until the watch shows our own delete."""

        def shown() -> object:
            return self._seen(job).gone if gone else self._seen(job).deleted_by

        if not self.run.wait(shown, self.run.tolerance):
            self.run.require_calm(self.started)
            raise TargetError(f"the Job '{job}' was deleted, but something holds it")
