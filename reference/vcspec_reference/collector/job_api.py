"""The API server, as far as a collector can tell: Jobs, their dependants, and a watch."""

from collections import Counter, deque
from dataclasses import replace

from vcspec_reference.calls import Faults, Reply
from vcspec_reference.collector.jobs import Job


class JobApi:
    """A collector calls `get` and `delete`. The rest is for whoever plays the cluster."""

    def __init__(self) -> None:
        self.jobs: dict[str, Job] = {}
        self.dependants: dict[str, dict[str, bool]] = {}  # owner's UID -> name -> being deleted
        self.finalized: set[str] = set()  # the Jobs (by UID) and dependants that have a finalizer
        self.watch: deque[tuple[str, Job | None]] = deque()  # changes not yet delivered
        self.faults = Faults()
        self.reads: Counter[str] = Counter()
        self.deletes: Counter[str] = Counter()
        self.last_delete: dict[str, tuple[str | None, str | None]] = {}
        self._awaiting_dependants: set[str] = set()

    def get(self, key: str) -> Reply:
        """A read is counted, and answers with the Job as it is when the call is served."""
        self.reads[key] += 1
        return self.faults.call(
            "get", key, lambda: Reply("ok" if key in self.jobs else "not_found", self.jobs.get(key))
        )

    def delete(self, key: str, *, uid: str | None = None, propagation: str | None = None) -> Reply:
        """A delete is counted and its options are kept, whether or not it is served."""
        self.deletes[key] += 1
        self.last_delete[key] = (uid, propagation)
        return self.faults.call("delete", key, lambda: self.remove(key, uid, propagation))

    def put(self, job: Job) -> None:
        """The Job is stored, and the watch will report it."""
        self.jobs[job.key] = job
        self.watch.append((job.key, job))

    def remove(self, key: str, uid: str | None = None, propagation: str | None = None) -> Reply:
        """A Job is marked for deletion only if its UID is the one asked for, and in the foreground
        its dependants go first. (TTL-DELETE-OPTIONS, TTL-CASCADE)"""
        job = self.jobs.get(key)
        if job is None:
            return Reply("not_found")
        if uid not in (None, job.uid):
            return Reply("conflict")
        if propagation == "Foreground":
            self._awaiting_dependants.add(job.uid)
            self._delete_dependants(job.uid)
        if not job.deleting:
            self.put(replace(job, deleting=True))
        self._reap(self.jobs[key])
        return Reply("ok")

    def remove_finalizer(self, name: str) -> None:
        """Whatever only this finalizer held back goes. (TTL-FINALIZER)"""
        self.finalized.discard(name)
        for owned in self.dependants.values():
            if owned.get(name):
                del owned[name]
        for job in list(self.jobs.values()):
            self._reap(job)

    def _delete_dependants(self, uid: str) -> None:
        """Dependants go at once, but for those with a finalizer. (TTL-CASCADE)"""
        if uid in self.dependants:
            self.dependants[uid] = {n: True for n in self.dependants[uid] if n in self.finalized}

    def _reap(self, job: Job) -> None:
        """A deleted Job goes once nothing holds it. (TTL-CASCADE, TTL-FINALIZER)"""
        waits = job.uid in self._awaiting_dependants and self.dependants.get(job.uid)
        if job.deleting and job.uid not in self.finalized and not waits:
            self.erase(job)

    def erase(self, job: Job) -> None:
        """The Job is gone whatever held it, and its dependants follow."""
        del self.jobs[job.key]
        self.watch.append((job.key, None))
        self._delete_dependants(job.uid)
