"""The model's queue as far as a few pods go, at a cost that does not grow with the others."""

from collections.abc import Collection

from vcspec.base import noting
from vcspec.base.values import key_of
from vcspec.subjects.queue.view import QueueView
from vcspec_reference import QueuedPod, SchedulingQueue


def note_moves(queue: SchedulingQueue, touched: set[str]) -> None:
    for ranked in (queue._active, queue._backoff.pods):
        ranked._values = noting(ranked._values, touched)
    queue._parked = noting(queue._parked, touched)
    queue._in_flight = noting(queue._in_flight, touched)


def places_among(queue: SchedulingQueue, pods: Collection[str]) -> QueueView:
    def is_it(pod: str, queued: QueuedPod | None) -> bool:
        return queued is not None and queued.pod.uid == pod

    return {
        "active": [pod for pod in pods if is_it(pod, queue._active.get(key_of(pod)))],
        "backoff": [pod for pod in pods if is_it(pod, queue._backoff.pods.get(key_of(pod)))],
        "parked": [pod for pod in pods if is_it(pod, queue._parked.get(key_of(pod)))],
        "in_flight": [pod for pod in pods if pod in queue._in_flight and queue.config.hints_on],
    }
