"""The TTL collector: it deletes finished Jobs when their time to live is over."""

from collections.abc import Generator
from dataclasses import dataclass, field

from vcspec_reference.calls import Task, resume, wait_for
from vcspec_reference.clock import Clock, WallClock
from vcspec_reference.collector.job_api import JobApi
from vcspec_reference.collector.jobs import Job, NoFinishTime, awaits_collection, deadline
from vcspec_reference.collector.workqueue import WorkQueue
from vcspec_reference.profiles import Trait


@dataclass(frozen=True, kw_only=True)
class CollectorConfig:
    api: JobApi
    clock: Clock = field(default_factory=WallClock)
    traits: frozenset[Trait] = frozenset()
    workers: int = 1


class Collector:
    """Nothing blocks or runs by itself: call `tick` after every change, and after `next_tick`."""

    def __init__(self, config: CollectorConfig) -> None:
        """All that a collector knows comes from the watch, so it can start afresh. (TTL-RESTART,
        TTL-SWITCHED-OFF)"""
        self.config = config
        self.skew_warnings: set[str] = set()
        self._cache: dict[str, Job] = {}
        self._queue = WorkQueue(config.clock)
        self._workers: list[Task] = []

    def job_changed(self, key: str, job: Job | None) -> None:
        """A Job that awaits collection is looked at again whenever the watch reports it, at no API
        call. (TTL-NO-POLLING, TTL-EDIT)"""
        if job is None:
            del self._cache[key]
            return
        self._cache[key] = job
        if awaits_collection(job):
            self._queue.add(key)

    def next_tick(self) -> int | None:
        """In how many milliseconds `tick` next has work to do, if nothing else happens."""
        return self._queue.next_wakeup()

    def tick(self) -> None:
        """As many Jobs are handled at once as there are workers. (TTL-WORKERS)"""
        self._queue.wake_due()
        self._workers = resume(self._workers)
        while len(self._workers) < self.config.workers and (key := self._queue.take()):
            self._workers += resume([self._work(key)])

    def _work(self, key: str) -> Task:
        """A Job that meets an error, or has no finish time, is tried again. (TTL-RETRY,
        TTL-NO-FINISH-TIME, TTL-SURVIVES)"""
        try:
            succeeded = yield from self._collect(key)
        except NoFinishTime:
            succeeded = False
        self._queue.finish(key, succeeded)

    def _collect(self, key: str) -> Generator[None, None, bool]:
        """A Job is deleted only if a fresh copy has expired too, and only under that copy's UID;
        False asks for a retry. (TTL-FRESH-READ, TTL-READ-NOT-FOUND, TTL-DELETE-OPTIONS,
        TTL-DELETE-NOT-FOUND)"""
        if key not in self._cache or not self._expired(self._cache[key]):
            return True
        read = yield from wait_for(self.config.api.get(key))
        if read.status != "ok":
            return read.status == "not_found"
        assert read.job
        if not self._expired(read.job):
            return True
        delete = yield from wait_for(
            self.config.api.delete(key, uid=read.job.uid, propagation="Foreground")
        )
        if delete.status == "not_found":
            return Trait.DELETE_NOT_FOUND_SUCCEEDS in self.config.traits
        return delete.status == "ok"

    def _expired(self, job: Job) -> bool:
        """A Job expires at its deadline, and until then has a wake-up for it; a finish time in the
        future is warned of. (TTL-DEADLINE, TTL-SKEW-WARNING)"""
        due, now = deadline(job), self.config.clock.now()
        if due is None:
            return False
        if job.finished_at is not None and job.finished_at > now:
            self.skew_warnings.add(job.uid)
        if due > now:
            self._queue.add_after(job.key, due - now)
        return due <= now
