"""The collector of a cluster, as all the cases of a run see it."""

import math
import uuid
from functools import cache
from typing import Protocol

from vcspec.target_api import TargetError
from vcspec_e2e.kube.resources import CONFIG_MAPS
from vcspec_e2e.run import LiveRun
from vcspec_e2e.subjects.collector.jobs import JobKind
from vcspec_e2e.subjects.probe import Probe, Taken


class Switch(Protocol):
    """A component that we run ourselves."""

    def start(self, workers: int | None) -> None: ...
    def stop(self) -> None: ...


class Collector:
    def __init__(self, run: LiveRun, jobs: JobKind, switch: Switch | None = None) -> None:
        self._run = run
        self._switch = switch
        self._workers: int | None = None
        self._namespace = cache(run.new_namespace)
        self.jobs = jobs
        self.running = switch is None
        self.up_since = -math.inf  # until then it may list Jobs
        self.probe = Probe(run, "the collector", self._expired_job)
        self._cascade = Probe(run, "Kubernetes' garbage collector", self._orphan)

    def arrange(self, running: bool, workers: int | None) -> None:
        """A case that asks for a change runs alone."""
        if self.running and (not running or workers not in (None, self._workers)):
            self.stop()
        if running and not self.running:
            self.start(workers)

    def start(self, workers: int | None) -> None:
        assert self._switch, "only a target with a switch offers start and workers"
        self.up_since = math.inf
        self._switch.start(workers)
        self._workers, self.running = workers, True
        try:
            self.probe(seconds=self._run.patience)
        finally:
            self.up_since = self._run.pulse.latest()

    def stop(self) -> None:
        assert self._switch, "only a target with a switch offers stop"
        self._switch.stop()
        self.running = False

    def catch_up(self, since: float = math.inf) -> None:
        """Until the collector, and our watch, have heard of every change before `since`."""
        if not (self.running and self.probe(since)):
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
