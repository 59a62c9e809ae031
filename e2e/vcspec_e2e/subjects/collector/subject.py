"""The collector of a cluster, as all the cases of a run see it."""

import itertools
import math
import threading
import uuid

from vcspec.target_api import Brief, Refuse, Scenario, needs
from vcspec.target_api import collector_verbs as verbs
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.resources import CONFIG_MAPS
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.base import Controls, LiveSubject
from vcspec_e2e.subjects.collector.jobs import JobKind
from vcspec_e2e.subjects.component import Answered, Component
from vcspec_reference.collector.workqueue import RETRY_BURST
from vcspec_reference.profiles import PROFILES

_JOB_VERBS = {"create_job", "set_phase", "touch_job", "delete_job"}
_JOB_VERBS |= {"add_dependant", "remove_finalizer", "set_ttl"}
_SHOWS_JOB_CONTROLLER = {"api-log", "unfinished-phases", "status-rewrites"}
_STALLS = ("stall:get", "stall:delete")
_DISTURBING = {"start", "stop", "workers", "break_watch", *_STALLS}
_SPARE_WORKERS = 5  # where a case leaves the number open, so that a held retry blocks no other Job


def can_fail(needed: frozenset[str]) -> bool:
    """Whether a call may fail or hang, which holds up a worker."""
    faults = any(need.startswith(("refuse:", "stall:")) for need in needed)
    return faults or {"freeze_cache", "no-finish-time"} <= needed


class Collector(LiveSubject):
    name = "collector"
    doubts = (False, True)  # the cases share its workers, and its budget of retries
    proxied = (
        "refuse:get",
        *_STALLS,
        "lose:delete",
        "counted-refusals",
        "freeze_cache",
        "break_watch",
    )

    def __init__(self, run: LiveRun, controls: Controls, jobs: JobKind, runs_jobs: bool) -> None:
        offered = {
            "run_job": runs_jobs,
            "workers": controls.switch and controls.sets_workers,
            "refuse:delete": controls.faults,
            **dict.fromkeys(("start", "stop"), controls.switch),
        }
        super().__init__(run, controls, {*filter(offered.get, offered), *_JOB_VERBS, *jobs.offers})
        self._arranging = threading.Lock()
        self.jobs = jobs
        self.marks: dict[str, str] = {}  # the labels of its Jobs, if it is one case's own
        self.side_by_side = 16 if controls.interceptor else 12  # a proxy adds cases that only wait
        self.profile = PROFILES[jobs.profile(run.api.version)].without_defects()
        self.component = Component(run, "the collector", self._expired_job, controls.switch)
        self.cascade = Component(run, "Kubernetes' garbage collector", self._orphan)
        self.watch = Component(run, "the watch on jobs", self._idle_job)

    def obstacle(self, scenario: Scenario) -> str | None:
        steps, needed, controls = scenario.steps, needs(scenario), self.controls
        refusals = [step for step in steps if isinstance(step, Refuse)]
        ttls = [step.ttl for step in steps if isinstance(step, verbs.CreateJob | verbs.RunJob)]
        if None in ttls and "no-ttl" in controls.missing:
            return controls.missing["no-ttl"]
        if len(refusals) > RETRY_BURST:
            return "real time refills the burst of retries while the case uses it up"
        counted = "api-log" in needed or any(step.answer != "error" for step in refusals)
        if refusals and counted and not controls.interceptor:
            return "only a proxy before the collector can time its retries, or answer NotFound"
        if refusals and counted and "no-finish-time" in needed:
            return "a failure that makes no call cannot be timed from outside"
        if "run_job" in needed and controls.with_job_controller and needed & _SHOWS_JOB_CONTROLLER:
            return "the job controller, which a real Job needs, would get in the case's way"
        return None

    def runs_alone(self, scenario: Scenario) -> bool:
        """Other cases would delay the retries that an exact one times."""
        needed = needs(scenario)
        disturbs = needed & _DISTURBING and not self.controls.another
        switches = "run_job" in needed and self.controls.with_job_controller
        timed = isinstance(scenario, Brief) and scenario.exact and can_fail(needed)
        return bool(disturbs or switches or timed)

    def playing(self, scenario: Scenario) -> "Collector":
        """One of its own, if there can be several and the case would disturb the others."""
        if not (self.controls.another and needs(scenario) & _DISTURBING):
            return self
        name = self.run.new_name()
        own = Collector(self.run, self.controls.another(name), self.jobs, runs_jobs=False)
        own.marks[labels.COLLECTOR] = name
        own.component.start_seconds = self.component.start_seconds
        return own

    def arrange(self, scenario: Brief) -> int | None:
        """As a case is to find it; one that asks for a change has it alone. Gives the workers."""
        given, needed, controls = scenario.given, needs(scenario), self.controls
        paced = bool(controls.interceptor and scenario.exact and can_fail(needed))
        workers = given.workers or (_SPARE_WORKERS if paced and "workers" in self.offers else None)
        switch = (controls.with_job_controller if "run_job" in needed else None) or controls.switch
        with self._arranging:
            component = self.component
            changed = switch != component.switch or workers not in (None, component.workers)
            if component.running and (changed or not given.running):
                component.stop()
            component.switch = switch
            if given.running and not component.running:
                component.start(workers)
        return workers

    def _idle_job(self) -> Answered:
        seen = self.run.informer(self.jobs.resource).by_uid
        job = self.run.create_canary(self.jobs.resource, spec=self.jobs.spec(None))
        return lambda: self.run.clock.latest() if job["metadata"]["uid"] in seen else None

    def _expired_job(self) -> Answered:
        run, resource = self.run, self.jobs.resource
        run.informer(resource)
        job = run.create_canary(resource, metadata={"labels": self.marks}, spec=self.jobs.spec(1))
        status = self.jobs.status("Completed", run.clock.earliest() - 3600)
        run.api.patch(resource.path_of(job, "status"), {"status": status})
        nudges = itertools.cycle([False] * 80 + [True])  # about every 2 s of waiting

        def answered() -> float | None:
            """A collector that misses it in its first list has started all the same."""
            if self.component.up_since == math.inf and next(nudges):
                run.api.patch(resource.path_of(job), {"metadata": {"labels": {run.new_name(): ""}}})
            return run.observed(resource, job).deleted_by

        return answered

    def _orphan(self) -> Answered:
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": "none", "uid": str(uuid.uuid4())}
        orphan = self.run.create_canary(CONFIG_MAPS, metadata={"ownerReferences": [owner]})
        return lambda: self.run.observed(CONFIG_MAPS, orphan).deleted_by
