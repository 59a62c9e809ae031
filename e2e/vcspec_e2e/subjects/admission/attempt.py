"""An admission case: dry runs against the API server."""

import copy
from collections.abc import Callable

from vcspec.target_api import DEFAULT_TTL, Brief, Reply, Step, TargetError
from vcspec.target_api import admission_verbs as verbs
from vcspec.target_api import job_manifests as manifests
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import Answer, ApiError, ignoring
from vcspec_e2e.kube.resources import VOLCANO_JOBS, VOLCANO_QUEUES, Object
from vcspec_e2e.subjects.admission.subject import Admission, ttl_given_by_default
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.pods import NO_SCHEDULER
from vcspec_reference.admission.admission import MAX_TTL, TTL, as_submitted

_QUEUE_DELAY = 1.0  # for the webhook's own watch, which cannot be seen from outside


class AdmissionAttempt(Attempt):
    def __init__(self, admission: Admission, scenario: Brief, lead: int) -> None:
        super().__init__(admission.run, scenario, admission.controls)
        self._queues = {"root": "root", "default": "default"}
        run, layers = self.run, scenario.given.admission
        switches = {
            labels.DEFAULT_TTL: layers.default_ttl,
            labels.NO_POLICY: layers.policy is False,
            labels.NO_WEBHOOK: layers.webhook is False,
        }
        self.namespace_labels = {label: "true" for label, on in switches.items() if on}
        self._namespace = namespace = self.place("any")[0]

        def in_force() -> bool:
            return ttl_given_by_default(run, namespace) == DEFAULT_TTL or not layers.default_ttl

        if not run.wait(in_force, run.timeout):
            raise TargetError("the default-TTL policy does not take effect")

    def perform(self, index: int, step: Step) -> Reply:
        result = getattr(self, step.verb)(step)
        return {"state": {}} if result is None else {"state": {}, "result": result}

    def add_queue(self, step: verbs.AddQueue) -> None:
        spec = {"weight": 1, "parent": self._queue(step.parent)}
        queue = self.run.create(VOLCANO_QUEUES, None, self._queue(step.queue), spec=spec)
        # Volcano's queue controller, if there is one, writes Open once, soon after the creation.
        for _ in range(2):
            status = {"status": {"state": step.state}}
            self.run.api.patch(VOLCANO_QUEUES.path_of(queue, "status"), status)
            self.run.sleep(_QUEUE_DELAY)
        self.run.clock.require_calm(self.started)

    def admit_job(self, step: verbs.AdmitJob) -> Object:
        query = {"dryRun": "All", "fieldValidation": "Strict" if step.strict else "Warn"}
        spec = self._with_real_queue(step.message()["job"])["spec"]
        job = self.run.manifest(VOLCANO_JOBS, "asked", spec=spec)
        path = VOLCANO_JOBS.path(self._namespace)
        answer = _review(lambda: self.run.api.request("POST", path, job, **query))
        if answer is None:
            return {"outcome": "refused"}
        warned = any("unknown field" in text for text in answer.headers.getlist("Warning"))
        return {"outcome": "accepted", "ttl": answer.body["spec"].get(TTL), "warned": warned}

    def admit_edit(self, step: verbs.AdmitEdit) -> Object:
        run, spec = self.run, _unable_to_run(self._with_real_queue(step.message()["old"]))["spec"]
        if isinstance(spec.get(TTL), int | float) and spec[TTL] > MAX_TTL:
            raise TargetError("a Job with a TTL beyond int32 would break every Go client's watch")
        volumes = spec.get("volumes") or []
        submitted = spec | {"volumes": [as_submitted(volume) for volume in volumes]}
        stored = run.create(VOLCANO_JOBS, self._namespace, run.new_name(), spec=submitted)
        path = VOLCANO_JOBS.path_of(stored)
        if submitted["volumes"] != volumes:  # named as the job controller would name them
            run.api.patch(path, {"spec": {"volumes": volumes}})

        def edit() -> Answer:
            """From the stored Job, since the cluster has filled in defaults that must stay."""
            while True:
                job = self._with_real_queue(manifests.changed(run.api.get(path), step.change))
                with ignoring(409):  # the job controller got in between
                    return run.api.request("PUT", path, _unable_to_run(job), dryRun="All")
                run.check()

        return {"outcome": "accepted" if _review(edit) else "refused"}

    def _queue(self, name: str) -> str:
        """Queues are cluster-wide, so a case's own get names that nobody else has."""
        if name not in self._queues and name not in self._queues.values():
            self._queues[name] = self.run.new_name()
        return self._queues.get(name, name)

    def _with_real_queue(self, job: Object) -> Object:
        job = copy.deepcopy(job)
        if isinstance(queue := job["spec"].get("queue"), str) and queue:
            job["spec"]["queue"] = self._queue(queue)
        return job


def _unable_to_run(job: Object) -> Object:
    """No scheduler has these names, and no pod names its node. What differed still differs, so an
    edit is judged as it would have been."""
    spec = job["spec"]
    spec["schedulerName"] = spec.get("schedulerName") or NO_SCHEDULER
    for holder in (spec, *(task["template"]["spec"] for task in spec["tasks"])):
        name = holder.get("schedulerName")
        if name and not str(name).startswith(NO_SCHEDULER):
            holder["schedulerName"] = f"{NO_SCHEDULER}-{name}"
        if node := holder.pop("nodeName", None):
            holder["nodeSelector"] = (holder.get("nodeSelector") or {}) | {labels.CASE: node}
    return job


def _review(ask: Callable[[], Answer]) -> Answer | None:
    """None if admission refuses. Missing rights or a webhook that is down are no refusal."""
    try:
        return ask()
    except ApiError as error:
        denied = "denied the request" in error.message or "denied request" in error.message
        if error.status in (400, 422) or denied:
            return None
        raise
