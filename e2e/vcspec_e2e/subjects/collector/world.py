"""The Jobs and dependants of one collector case, and what can be seen of them."""

import math
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from vcspec.target_api import Brief, State, TargetError, key_of, name_of
from vcspec.target_api import collector_verbs as verbs
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.calls import Call
from vcspec_e2e.kube.informer import Observed
from vcspec_e2e.kube.resources import CONFIG_MAPS, Object, Resource
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.collector.journal import Change
from vcspec_e2e.subjects.collector.subject import Collector
from vcspec_reference.admission.admission import TTL


@dataclass(frozen=True)
class _Made:
    resource: Resource
    stored: Object
    job: str  # itself, or its owner
    at: float


class World(Attempt):
    """Each verb is the method of its name. One about a Job that is gone does nothing."""

    def __init__(self, collector: Collector, scenario: Brief) -> None:
        super().__init__(collector.run, scenario, collector.controls)
        self._collector, self._jobs = collector, collector.jobs
        self._component = collector.component
        self._made: dict[str, _Made] = {}

    # What the case can see.

    def seen(self, name: str) -> Observed:
        made = self._made[name]
        return self.run.observed(made.resource, made.stored)

    @abstractmethod
    def deadline(self, job: str) -> float:
        """What happens to it from then on is left out."""

    def view(self) -> State:
        calls = self._calls(self.deadline)
        objects = {}
        for name, made in self._made.items():
            seen = self.seen(name)
            deletes = [
                call.received
                for call in (calls.get(key_of(name), ()) if name == made.job else ())
                if call.verb == "delete" and call.succeeded and call.received > made.at
            ]
            if not seen.deleted_by or min([seen.deleted_by, *deletes]) >= self.deadline(made.job):
                objects[name] = "kept"
            elif not seen.gone:
                objects[name] = "terminating"
        state: State = {"reads": {}, "deletes": {}, "last_delete": {}} if self.controls.log else {}
        for change in self._log(calls):
            state[change.part][change.name] = change.value
        return {"objects": objects} | state

    def changes(self) -> Iterator[Change]:
        """All that has been seen so far, whatever the case's clock says."""
        for name, made in self._made.items():
            seen, owner = self.seen(name), self.seen(made.job)
            if seen.deleted_by:
                began = max(seen.deleted_by, min(owner.deleted_by or math.inf, seen.deleted_by + 1))
                yield Change(began, "objects", name, "terminating", 1)  # watches differ in speed
                if seen.gone:
                    yield Change(max(began, seen.gone), "objects", name, None, 2)
        yield from self._log(self._calls(lambda job: math.inf))

    def cascading(self) -> bool:
        """Whether Kubernetes' garbage collector may yet follow up a Job's deletion."""
        since = self.run.clock.earliest() - self.run.tolerance - 1
        owners = (made.job for name, made in self._made.items() if not self.seen(name).deleted_by)
        return any((seen.gone or seen.deleted_by or 0) > since for seen in map(self.seen, owners))

    def _calls(self, until: Callable[[str], float]) -> dict[str, list[Call]]:
        """The collector's calls about each Job name, in order."""
        log = self.controls.log
        if log is None:
            return {}
        logged = {namespace: log(namespace) for namespace in self.namespaces.values()}
        first_pages = (call for call in log("") if not call.body.get("continue"))
        lists = [call for call in first_pages if call.received > self._component.up_since]
        calls, since = {}, dict[str, float]()
        for name, made in self._made.items():
            if name == made.job:  # a later Job of the name takes the place of an earlier
                (namespace, short), key = self.place(name), key_of(name)
                first = since.setdefault(key, made.at)
                about = [call for call in lists if call.received > first]
                about += [call for call in logged[namespace] if call.name in (short, "")]
                about.sort(key=lambda call: call.received)
                calls[key] = [call for call in about if call.received < until(name)]
        return calls

    def _log(self, calls: dict[str, list[Call]]) -> Iterator[Change]:
        names = {made.stored["metadata"]["uid"]: name for name, made in self._made.items()}
        for key, about in calls.items():
            name, counts = name_of(key), Counter[str]()
            for call in about:
                part = "deletes" if call.verb == "delete" else "reads"
                counts[part] += 1
                yield Change(call.received, part, name, counts[part], counts[part])
                if call.verb == "delete":
                    only = call.body.get("preconditions") or {}
                    uid, version = only.get("uid"), only.get("resourceVersion")
                    sent = {"uid": names.get(uid, uid)}
                    sent["propagation"] = call.body.get("propagationPolicy")
                    sent |= {"resource_version": version} if version and not uid else {}
                    yield Change(call.received, "last_delete", name, sent, counts[part])

    # The verbs.

    def create_job(self, step: verbs.CreateJob) -> None:
        self.create(step.job, step.ttl, finalizer=step.finalizer, runs=False)

    def set_ttl(self, step: verbs.SetTtl) -> None:
        self.patch(step.job, {"spec": {TTL: step.ttl}})

    def touch_job(self, step: verbs.TouchJob) -> None:
        touch = {"vcspec/touched": self.run.new_name()}
        self.patch(step.job, {"metadata": {"annotations": touch}})

    def delete_job(self, step: verbs.DeleteJob) -> None:
        self.run.api.delete(self._jobs.resource, self._made[step.job].stored)
        self._await(step.job, lambda seen: seen.deleted_by)

    def add_dependant(self, step: verbs.AddDependant) -> None:
        resource, job = self._jobs.resource, self._made[step.job].stored["metadata"]
        owner = {"apiVersion": resource.api_version, "kind": resource.kind}
        owner |= {"name": job["name"], "uid": job["uid"]}
        metadata = {
            "ownerReferences": [owner | {"blockOwnerDeletion": True}],
            "finalizers": [labels.FINALIZER] * step.finalizer,
        }
        self.run.informer(CONFIG_MAPS)
        name = self.run.new_name()
        stored = self.run.create(CONFIG_MAPS, job["namespace"], name, metadata=metadata)
        self._made[step.name] = _Made(CONFIG_MAPS, stored, step.job, self.run.clock.latest())
        # An owner does not wait for a dependant that the garbage collector has yet to hear of.
        self._collector.cascade.require_answer("does not delete an object that has no owner")

    def remove_finalizer(self, step: verbs.RemoveFinalizer) -> None:
        made = self._made[step.name]
        self.run.api.release(made.resource, made.stored)

    def create(self, job: str, ttl: int | None, finalizer: bool, runs: bool) -> None:
        run, resource = self.run, self._jobs.resource
        namesakes = [n for n, m in self._made.items() if n == m.job and key_of(n) == key_of(job)]
        for old in namesakes[-1:]:
            run.api.delete(resource, self._made[old].stored)
            run.api.release(resource, self._made[old].stored)
            self._await(old, lambda seen: seen.gone)
        metadata = {"finalizers": [labels.FINALIZER] * finalizer, "labels": self._collector.marks}
        namespace, name = self.place(job)
        spec = self._jobs.spec(ttl, runs)
        stored = run.create(resource, namespace, name, metadata=metadata, spec=spec)
        self._made[job] = _Made(resource, stored, job, run.clock.latest())
        if stored["spec"].get(TTL) != ttl:  # the cluster gave it a default
            self.patch(job, {"spec": {TTL: ttl}})

    def patch(self, job: str, changes: Object, *subresource: str) -> None:
        if not self.seen(job).gone:
            path = self._jobs.resource.path_of(self._made[job].stored, *subresource)
            self.run.api.patch(path, changes)

    def _await(self, job: str, shown: Callable[[Observed], object]) -> None:
        """Until the watch shows our own delete."""
        if not self.run.wait(lambda: shown(self.seen(job)), self.run.timeout):
            self.run.clock.require_calm(self.started)
            raise TargetError(f"the Job '{job}' was deleted, but something holds it")
