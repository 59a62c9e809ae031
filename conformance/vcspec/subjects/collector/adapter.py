"""Puts the collector's verbs to a Python collector, standing in for the cluster."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, Literal

from vcspec.base import Among, FaultAdapter, Reply, Setup, Step
from vcspec.base.values import key_of, name_of
from vcspec.base.verbs import Start, Stop
from vcspec.subjects.collector import verbs
from vcspec.subjects.collector.fuse import Fuse, TooManyCalls
from vcspec.subjects.collector.state import CollectorState
from vcspec_reference import Collector, CollectorConfig, Job, JobApi
from vcspec_reference.clock import whole_second

_WORDS: dict[bool, Literal["kept", "terminating"]] = {False: "kept", True: "terminating"}


class CollectorAdapter(FaultAdapter[CollectorState]):
    """A step about a Job that is gone does nothing."""

    methods = ("job_changed", "tick", "next_tick")

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._api = JobApi()
        self._faults = self._api.faults = self._fuse = Fuse()
        self._faults.watcher = self._touched.add
        self._frozen = False
        self._heard_of: set[str] = set()  # the keys in the collector's cache
        self._owners: dict[str, str] = {}  # of the dependants
        self._owned: dict[str, list[str]] = {}  # by Job, the key of every dependant that it has had
        self._warned: set[str] = set()
        config = CollectorConfig(
            api=self._api, clock=self._clock, traits=setup.traits, workers=setup.given.workers or 1
        )
        self._build: Callable[[], Collector] = partial(setup.own_class or Collector, config)
        self._collector = self._build() if setup.given.running else None

    def perform(self, step: Step) -> Reply[CollectorState]:
        self._fuse.allow_for(step)
        return super().perform(step)

    def next_tick(self) -> int | None:
        return self._collector.next_tick() if self._collector else None

    def settle(self) -> None:
        """Each watch event arrives only once the collector has done all that it can."""
        if self._collector:
            try:
                self._collector.tick()
                while self._api.watch and not self._frozen:
                    key, job = self._api.watch.popleft()
                    (self._heard_of.add if job else self._heard_of.discard)(key)
                    self._collector.job_changed(key, job)
                    self._collector.tick()
            except TooManyCalls:
                self._collector = None

    def _among(self, keys: Iterable[str]) -> Among:
        """A warning comes with no call, and dependants follow a Job that is going or gone."""
        warned: set[str] = getattr(self._collector, "skew_warnings", set())
        if warned != self._warned:
            keys = [*keys, *map(key_of, self._warned.symmetric_difference(warned))]
            self._warned = set(warned)
        among = super()._among(keys)
        for name in among.keys() & self._owned.keys():
            if (job := self._job(name)) is None or job.deleting:
                among |= super()._among(self._owned[name])
        return among

    def _state(self, among: Among) -> CollectorState:
        api = self._api
        state: CollectorState = {"objects": {}, "reads": {}, "deletes": {}, "last_delete": {}}
        state["skew_warnings"] = list(self._warned.intersection(among))
        for name, key in among.items():
            if job := self._job(name):
                state["objects"][name] = _WORDS[job.deleting]
            elif name in self._owners and name in (owned := api.dependants[self._owners[name]]):
                state["objects"][name] = _WORDS[owned[name]]
            if key in api.reads:
                state["reads"][name_of(key)] = api.reads[key]
            if key in api.deletes:
                uid, propagation = api.last_delete[key]
                state["deletes"][name_of(key)] = api.deletes[key]
                state["last_delete"][name_of(key)] = {"uid": uid, "propagation": propagation}
        return state

    def _job(self, name: str) -> Job | None:
        job = self._api.jobs.get(key_of(name))
        return job if job and job.uid == name else None

    def _change(self, name: str, **fields: Any) -> None:
        if job := self._job(name):
            self._api.put(replace(job, **fields))

    def create_job(self, step: verbs.CreateJob) -> None:
        if old := self._api.jobs.get(key_of(step.job)):
            self._api.erase(old)
        if step.finalizer:
            self._api.finalized.add(step.job)
        self._api.put(Job(step.job, key_of(step.job), step.ttl))

    def run_job(self, step: verbs.RunJob) -> None:
        self.create_job(verbs.CreateJob(job=step.job, ttl=step.ttl))
        self.set_phase(verbs.SetPhase(job=step.job))

    def set_phase(self, step: verbs.SetPhase) -> None:
        stamp = None if step.at is None else whole_second(self._clock.steady() + step.at)
        self._change(step.job, phase=step.phase, finished_at=stamp)

    def set_ttl(self, step: verbs.SetTtl) -> None:
        self._change(step.job, ttl=step.ttl)

    def touch_job(self, step: verbs.TouchJob) -> None:
        self._change(step.job)

    def delete_job(self, step: verbs.DeleteJob) -> None:
        self._api.remove(key_of(step.job), step.job)

    def add_dependant(self, step: verbs.AddDependant) -> None:
        if self._job(step.job):
            self._api.dependants.setdefault(step.job, {})[step.name] = False
            self._owners[step.name] = step.job
            self._owned.setdefault(step.job, []).append(key_of(step.name))
            if step.finalizer:
                self._api.finalized.add(step.name)

    def remove_finalizer(self, step: verbs.RemoveFinalizer) -> None:
        self._touch(self._owners.get(step.name, step.name))
        self._api.remove_finalizer(step.name)

    def stop(self, step: Stop) -> None:
        self._collector = None
        self._faults.drop_stalled_calls()

    def start(self, step: Start) -> None:
        self._collector = self._build()
        self._api.watch.clear()
        self._heard_of = set(self._api.jobs)
        try:
            for key, job in sorted(self._api.jobs.items()):
                self._collector.job_changed(key, job)
        except TooManyCalls:
            self._collector = None

    def freeze_cache(self, step: verbs.FreezeCache) -> None:
        self._frozen = True

    def thaw_cache(self, step: verbs.ThawCache) -> None:
        self._frozen = False

    def break_watch(self, step: verbs.BreakWatch) -> None:
        """As an informer does after a new list, it tells of every Job, and of those that went."""
        self._frozen, api = False, self._api
        if step.how == "expired":
            gone = self._heard_of - api.jobs.keys()
            api.watch.clear()
            api.watch.extend((key, api.jobs.get(key)) for key in sorted({*api.jobs, *gone}))

    def step_clock(self, step: verbs.StepClock) -> None:
        self._clock.step += step.by
