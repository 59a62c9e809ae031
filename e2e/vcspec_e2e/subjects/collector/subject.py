"""The collector of a cluster, as all the cases of a run see it."""

import math
import threading
import time
import uuid
from functools import cache

from vcspec.target_api import Refuse, Scenario, TargetError, needs
from vcspec.target_api import collector_verbs as verbs
from vcspec_e2e.kube.resources import CONFIG_MAPS
from vcspec_e2e.run import LiveRun
from vcspec_e2e.subjects.base import Controls, LiveSubject, Switch, first_reason
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt
from vcspec_e2e.subjects.collector.jobs import JobKind
from vcspec_e2e.subjects.collector.pacing import can_fail
from vcspec_e2e.subjects.interceptor import Interceptor
from vcspec_e2e.subjects.probe import Probe, Taken
from vcspec_reference import Trait
from vcspec_reference.collector.workqueue import RETRY_BURST

_JOB_VERBS = {"create_job", "set_phase", "touch_job", "delete_job"}
_JOB_VERBS |= {"add_dependant", "remove_finalizer"}
_INTERCEPTED = {"refuse:get", "stall:get", "stall:delete", "counted-refusals", "freeze_cache"}
_SHOWS_JOB_CONTROLLER = {"api-log", "unfinished-phases", "status-rewrites"}
_SPARE_WORKERS = 5  # where a case leaves the number open, so that a held retry blocks no other Job


class Collector(LiveSubject):
    side_by_side = 12

    def __init__(
        self,
        run: LiveRun,
        jobs: JobKind,
        traits: frozenset[Trait],
        controls: Controls,
        *,
        runs_jobs: bool = False,
        with_job_controller: Switch | None = None,
    ) -> None:
        """`with_job_controller` starts it so that Jobs run, where `controls.switch` does not."""
        self._run = run
        self._switch = self._plain_switch = controls.switch
        self._with_job_controller = with_job_controller
        self._workers: int | None = None
        self._arranging = threading.Lock()
        self._namespace = cache(run.new_namespace)
        self.jobs, self.traits, self.controls = jobs, traits, controls
        self.interceptor = controls.faults if isinstance(controls.faults, Interceptor) else None
        self.running = controls.switch is None
        self.up_since = -math.inf  # until then it may list Jobs
        self.start_seconds = 0.0  # how long it last took to start
        self.probe = Probe(run, "the collector", self._expired_job)
        self.probes = [self.probe]
        self._cascade = Probe(run, "Kubernetes' garbage collector", self._orphan)
        offered = {
            "run_job": runs_jobs,
            "set_ttl": True,
            "api-log": controls.log,
            "workers": controls.switch and controls.switch.sets_workers,
            "refuse:delete": controls.faults,
            **dict.fromkeys(("start", "stop"), controls.switch),
            **dict.fromkeys(_INTERCEPTED, self.interceptor),
        }
        offers = {offer for offer, on in offered.items() if on} | _JOB_VERBS | jobs.offers
        self.offers = frozenset(offers - controls.missing.keys())

    def why_not(self, scenario: Scenario) -> str | None:
        steps, needed = scenario.steps, needs(scenario)
        refusals = [step for step in steps if isinstance(step, Refuse)]
        if any(isinstance(s, verbs.CreateJob | verbs.RunJob) and s.ttl is None for s in steps):
            needed |= {"no-ttl"}
        if reason := first_reason(self.controls.missing, needed):
            return reason
        if not needed - {"no-ttl", "long-waits"} <= self.offers:
            return None
        if len(refusals) > RETRY_BURST:
            return "real time refills the burst of retries while the case uses it up"
        counted = "api-log" in needed or any(step.answer != "error" for step in refusals)
        if refusals and counted and not self.interceptor:
            return "only a proxy before the collector can time its retries, or answer NotFound"
        if "run_job" in needed and self._with_job_controller and needed & _SHOWS_JOB_CONTROLLER:
            return "the job controller, which a real Job needs, would get in the case's way"
        return None

    def runs_alone(self, scenario: Scenario) -> bool:
        needed = needs(scenario)
        switched = needed & {"start", "stop", "workers"}
        return bool(switched or can_fail(needed) or self._switch_for(needed) != self._plain_switch)

    def attempt(self, scenario: Scenario, lead: int) -> CollectorAttempt:
        """A case that asks for a change runs alone."""
        given, needed = scenario.given, needs(scenario)
        paced = bool(self.interceptor and can_fail(needed))
        workers = given.workers or (_SPARE_WORKERS if paced and "workers" in self.offers else None)
        with self._arranging:
            switch = self._switch_for(needed)
            changed = switch != self._switch or workers not in (None, self._workers)
            if self.running and (changed or not given.running):
                self.stop()
            self._switch = switch
            if given.running and not self.running:
                self.start(workers)
        return CollectorAttempt(self._run, scenario, self, lead, workers)

    def _switch_for(self, needed: frozenset[str]) -> Switch | None:
        return (self._with_job_controller if "run_job" in needed else None) or self._plain_switch

    def start(self, workers: int | None) -> None:
        assert self._switch, "only a target with a switch offers start and workers"
        self.up_since, began = math.inf, time.monotonic()
        self._switch.start(workers)
        self._workers, self.running = workers, True
        try:
            if self.probe(seconds=self._run.patience):
                self.start_seconds = time.monotonic() - began
        finally:
            self.up_since = self._run.pulse.latest()

    def stop(self) -> None:
        assert self._switch, "only a target with a switch offers stop"
        self._switch.stop()
        self.running = False

    def heard(self, since: float = math.inf) -> float | None:
        """When it had heard of all before `since`. None if it is off, deaf, or held up by us."""
        held_up = self.interceptor.holds_a_call if self.interceptor else lambda: False
        return self.probe(since, excused=held_up) if self.running and not held_up() else None

    def catch_up(self, since: float = math.inf) -> None:
        """Until the collector, and our watch, have heard of every change before `since`."""
        if not self.heard(since):
            run, resource = self._run, self.jobs.resource
            job = run.create(resource, self._namespace(), run.new_name(), spec=self.jobs.spec(None))
            run.await_watch(resource, job)

    def await_cascade(self) -> None:
        """An owner does not wait for a dependant that the garbage collector has yet to hear of."""
        if not self._cascade(seconds=self._run.patience):
            raise TargetError(f"{self._cascade.what} does not delete an object that has no owner")

    def _expired_job(self) -> Taken:
        run, resource = self._run, self.jobs.resource
        run.mirror(resource)
        job = run.create(resource, self._namespace(), run.new_name(), spec=self.jobs.spec(1))
        status = self.jobs.status("Completed", run.pulse.earliest() - 3600)
        run.api.patch(resource.path_of(job, "status"), {"status": status})
        return lambda: run.sighting(resource, job).deleted_by

    def _orphan(self) -> Taken:
        run = self._run
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "none", "uid": str(uuid.uuid4())}
        metadata = {"ownerReferences": [owner]}
        orphan = run.create(CONFIG_MAPS, self._namespace(), run.new_name(), metadata=metadata)
        return lambda: run.sighting(CONFIG_MAPS, orphan).deleted_by
