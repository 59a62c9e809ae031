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
    """TTL-RESTART, TTL-SWITCHED-OFF: all it knows comes from the watch, so it can start afresh.

    Nothing here blocks or runs by itself: the owner calls `tick` after every change, and after
    `next_tick`.
    """

    def __init__(self, config: CollectorConfig) -> None:
        self.config = config
        self.skew_warnings: set[str] = set()
        self._cache: dict[str, Job] = {}
        self._queue = WorkQueue(config.clock)
        self._workers: list[Task] = []

    def job_changed(self, key: str, job: Job | None) -> None:
        """TTL-NO-POLLING, TTL-EDIT: the watch reports a Job's new state, or that it is gone."""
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
        """TTL-WORKERS"""
        self._queue.wake_due()
        self._workers = resume(self._workers)
        while len(self._workers) < self.config.workers and (key := self._queue.take()):
            self._workers += resume([self._work(key)])

    def _work(self, key: str) -> Task:
        try:
            succeeded = yield from self._collect(key)
        except NoFinishTime:
            succeeded = False
        self._queue.finish(key, succeeded)

    def _collect(self, key: str) -> Generator[None, None, bool]:
        """TTL-FRESH-READ, TTL-READ-NOT-FOUND, TTL-DELETE-OPTIONS, TTL-DELETE-NOT-FOUND"""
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
        """TTL-DEADLINE, TTL-SKEW-WARNING: a Job with time left gets a wake-up at its deadline."""
        due, now = deadline(job), self.config.clock.now()
        if due is None:
            return False
        if job.finished_at is not None and job.finished_at > now:
            self.skew_warnings.add(job.uid)
        if due > now:
            self._queue.add_after(job.key, due - now)
        return due <= now
