"""Every short scenario of a queue."""

import itertools
from collections.abc import Iterator
from functools import lru_cache

from vcspec.base import Features, Given, Move, Space, Step
from vcspec.base.verbs import Advance
from vcspec.subjects.queue import verbs
from vcspec.subjects.queue.adapter import QueueAdapter
from vcspec_reference import QueuedPod
from vcspec_reference.queue.scheduling_queue import SWEEP_PERIOD

_PLUGINS = {
    "Fit": {"Node/Add": "queue", "Pod/UpdatePodLabel": "match"},
    "Quota": {"PersistentVolumeClaim/Add": "queue", "Pod/UpdatePodToleration": "match"},
}
_PRIORITIES = {"a": 0, "b": 5}  # so that there is no tie
_SHARED = {
    "pop": verbs.Pop(),
    "Fit's event": verbs.Event(event="Node/Add"),
    "Quota's event": verbs.Event(event="PersistentVolumeClaim/Add"),
    "wildcard": verbs.Event(event="*/*"),
    "wait 1s": Advance(by=1000),
    "wait for the sweep": Advance(by=SWEEP_PERIOD),
}


@lru_cache(maxsize=4096)
def _own_steps(pod: str, number: int) -> dict[str, Step]:
    labels, tolerations = {"version": str(number)}, number
    return {
        "add": verbs.Add(pod=pod, priority=_PRIORITIES[pod]),
        "update status": verbs.Update(pod=pod),
        "update label": verbs.Update(pod=pod, labels=labels),
        "update label and toleration": verbs.Update(
            pod=pod, labels=labels, tolerations=tolerations
        ),
        "delete": verbs.Delete(pod=pod),
        "activate": verbs.Activate(pod=pod),
        "error": verbs.Fail(pod=pod),
        "reject": verbs.Fail(pod=pod, rejectors=["Fit"]),
        "reject with pending": verbs.Fail(pod=pod, rejectors=["Fit"], pending=["Quota"]),
        "clear rejectors": verbs.ClearRejectors(pod=pod),
        "done": verbs.Done(pod=pod),
        "gate": verbs.Gate(pod=pod),
        "ungate": verbs.Ungate(pod=pod),
    }


class QueueSpace(Space):
    own_moves = tuple(_own_steps("a", 1))
    shared_moves = tuple(_SHARED)

    @classmethod
    def settings(cls, offers: frozenset[str]) -> Iterator[Given]:
        """Each setting of the two gates that move pods, with backoff and without."""
        early_pop = [True] + [False] * ("early-pop-off" in offers)
        hints = [True] + [False] * ("hints-off" in offers)
        for early, hinted, longest in itertools.product(early_pop, hints, (10_000, 0)):
            features = Features(SchedulerPopFromBackoffQ=early, SchedulerQueueingHints=hinted)
            yield Given.model_validate(
                {
                    "start": 400,
                    "features": features.model_dump(exclude_defaults=True),
                    "max_backoff": longest,
                    "max_parked": 5000,
                    "plugins": _PLUGINS,
                }
            )

    def step(self, move: Move, adapter: QueueAdapter, number: int) -> Step | None:
        name, pod = move
        if not pod:
            return _SHARED[name]
        if pod not in adapter._pods and name not in ("add", "gate"):
            return None
        return _own_steps(pod, number)[name]

    def situation(self, adapter: QueueAdapter) -> object:
        queue = adapter._queue
        now = queue.config.clock.now()

        def entry(queued: QueuedPod | None, popped: bool = False) -> object:
            if queued is None:
                return None
            missed = queue._last_event_cycle >= queued.cycle and not queue.config.hints_on
            times = (now - queued.queued_at, now - max(queued.queued_at, queued.swept_at))
            plugins = (sorted(queued.rejectors), sorted(queued.pending), queued.gated_by)
            return missed if popped else times, queued.rejections, queued.errors, plugins

        def of(pod: str) -> object:
            key, events = f"default/{pod}", queue._in_flight.get(pod)
            places = (queue._active, queue._backoff.pods, queue._parked)
            return (
                [entry(place.get(key)) for place in places],
                entry(adapter._popped.get(pod), popped=True),
                events and sorted({repr(event) for event in events if queue.config.hints_on}),
                (pod in adapter._pods, pod in adapter._held, ("Quota", pod) in adapter._gates),
            )

        return now % SWEEP_PERIOD, adapter._waiting, [of(pod) for pod in _PRIORITIES]
