"""Every short scenario of a collector."""

from collections.abc import Iterator

from vcspec.base import Given, Move, Space, Step
from vcspec.base.values import key_of
from vcspec.base.verbs import Advance, Mend, Refuse, Stall, Start, Stop
from vcspec.subjects.collector import verbs
from vcspec.subjects.collector.adapter import CollectorAdapter
from vcspec.subjects.collector.moves import NAMES
from vcspec_reference import Collector, Job
from vcspec_reference.clock import SECOND

_WAITS = {"wait 5ms": Advance(by=5), "wait 1s": Advance(by=SECOND)}
_TTLS = {"TTL 0": 0, "TTL 2": 2, "no TTL": None}
_PHASES: dict[str, verbs.Phase] = {"finish": "Completed", "resume": "Running"}


class CollectorSpace(Space):
    own_moves = (
        *("create with TTL 1", *_PHASES, *_TTLS, "delete"),
        *("refuse get", "refuse delete", "stall get", "stall delete", "mend get", "mend delete"),
    )
    shared_moves = (*_WAITS, "freeze or thaw the cache", "stop or start")
    deep = False

    @classmethod
    def settings(cls, offers: frozenset[str]) -> Iterator[Given]:
        """Only with a worker for each Job may a call stall."""
        yield Given(workers=len(NAMES)) if "workers" in offers else Given()

    def step(self, move: Move, adapter: CollectorAdapter, number: int) -> Step | None:
        name, job = move
        if name == "freeze or thaw the cache":
            return verbs.ThawCache() if adapter._frozen else verbs.FreezeCache()
        if name == "stop or start":
            return Stop() if adapter._collector else Start()
        if name == "create with TTL 1":
            return verbs.CreateJob(job=f"{job}#{number}", ttl=1)
        return self._about(name, job, adapter) if job else _WAITS[name]

    def _about(self, name: str, job: str, adapter: CollectorAdapter) -> Step | None:
        verb, _, call = name.partition(" ")
        faults, stored = adapter._faults, adapter._api.jobs.get(key_of(job))
        if verb == "mend":
            broken = (call, key_of(job)) in faults._refusals.keys() | faults._stalls.keys()
            return Mend.model_validate({"call": call, "of": job}) if broken else None
        if stored is None:
            return None
        if verb in ("refuse", "stall"):
            return (Refuse if verb == "refuse" else Stall).model_validate({"call": call, "of": job})
        if name in _PHASES:
            return verbs.SetPhase(job=stored.uid, phase=_PHASES[name])
        if name in _TTLS:
            return verbs.SetTtl(job=stored.uid, ttl=_TTLS[name])
        return verbs.DeleteJob(job=stored.uid)

    def situation(self, adapter: CollectorAdapter) -> object:
        api, now = adapter._api, adapter._clock.now()

        def is_stored(key: str, uid: str | None) -> bool:
            return key in api.jobs and api.jobs[key].uid == uid

        def essence(job: Job | None) -> object:
            if job is None:
                return None
            finished = job.phase == "Completed" and now - (job.finished_at or 0)
            return is_stored(job.key, job.uid), job.ttl, finished, job.deleting

        def memory(collector: Collector, key: str) -> object:
            queue = collector._queue
            wakes = key in queue._later and queue._later.rank(key)[0] - now
            target = key in queue._busy and is_stored(key, api.last_delete.get(key, [None])[0])
            work = (queue._busy.get(key), target, key in queue._ready, queue._failures[key])
            return essence(collector._cache.get(key)), wakes, work

        keys, collector = [key_of(name) for name in "ab"], adapter._collector
        stalls = sorted((call, len(waiting)) for call, waiting in api.faults._stalls.items())
        return (
            (now % SECOND, adapter._frozen, sorted(api.faults._refusals), stalls),
            [essence(api.jobs.get(key)) for key in keys],
            collector and [memory(collector, key) for key in keys],
            collector and [(key, essence(job)) for key, job in api.watch],
        )
