"""The two kinds of Job that have a collector. A `status` is a merge patch."""

from vcspec_e2e.kube import resources
from vcspec_e2e.kube.resources import Object, condition, from_timestamp, minor_of, to_timestamp
from vcspec_e2e.subjects.pods import NO_SCHEDULER, pod_spec
from vcspec_reference.admission.admission import TTL
from vcspec_reference.profiles import UPSTREAM


class BatchJobs:
    resource = resources.BATCH_JOBS
    offers = frozenset({"unfinished-phases", "no-finish-time"})

    def profile(self, version: Object) -> str:
        """The nearest release that has one."""
        return min(UPSTREAM, key=lambda p: abs(int(p.name.split(".")[1]) - minor_of(version))).name

    def spec(self, ttl: int | None, runs: bool = False) -> Object:
        idle = {} if runs else {"managedBy": "vcspec.test/nobody", "parallelism": 0}
        return {TTL: ttl, "template": {"spec": pod_spec()}, **idle}

    def status(self, phase: str, at: float | None) -> Object:
        if phase in ("Pending", "Running"):
            return {"active": int(phase == "Running")}
        stamp = None if at is None else to_timestamp(at)
        # The API server takes a final condition only along with its forerunner and these times.
        kinds = ("SuccessCriteriaMet", "Complete")
        if phase == "Failed":
            kinds = ("FailureTarget", "Failed")
        return {
            "active": 0,
            "startTime": to_timestamp(at or 0),
            "completionTime": None if phase == "Failed" else to_timestamp(at or 0),
            "conditions": [
                {"type": kind, "status": "True", "lastTransitionTime": stamp} for kind in kinds
            ],
        }

    def completed_at(self, job: Object) -> float | None:
        complete = condition(job, "Complete")
        done = complete.get("status") == "True"
        return from_timestamp(complete["lastTransitionTime"]) if done else None


class VolcanoJobs:
    resource = resources.VOLCANO_JOBS

    def __init__(self, job_controller: bool) -> None:
        untouched = () if job_controller else ("unfinished-phases", "status-rewrites")
        self.offers = frozenset({"volcano-phases", "no-finish-time", *untouched})

    def profile(self, version: Object) -> str:
        return "volcano"

    def spec(self, ttl: int | None, runs: bool = False) -> Object:
        task = {"name": "main", "replicas": 1, "minAvailable": 1, "template": {"spec": pod_spec()}}
        idle = {} if runs else {"schedulerName": NO_SCHEDULER}
        return {TTL: ttl, "queue": "default", "minAvailable": 1, "tasks": [task], **idle}

    def status(self, phase: str, at: float | None) -> Object:
        stamp = None if at is None else to_timestamp(at)
        return {"state": {"phase": phase, "lastTransitionTime": stamp}}

    def completed_at(self, job: Object) -> float | None:
        state = job.get("status", {}).get("state", {})
        done = state.get("phase") == "Completed"
        return from_timestamp(state["lastTransitionTime"]) if done else None


JobKind = BatchJobs | VolcanoJobs
