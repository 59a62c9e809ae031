"""Where a queue's pods are, and what it tells of each. A scheduler shows this much of its own."""

from typing import Any, Literal, cast

from typing_extensions import ReadOnly, TypedDict

from vcspec.base import Whereabouts
from vcspec.base.values import key_of
from vcspec_reference import Places, Pod, SchedulingQueue

Place = Literal["active", "backoff", "parked", "in_flight"]
PLACES: dict[Place, str] = {
    "active": "in activeQ",
    "backoff": "in backoffQ",
    "parked": "in unschedulablePods",
    "in_flight": "in flight",
}
_WORDS = {"active": "activeQ", "backoff": "backoffQ", "parked": "parked", "in_flight": "in flight"}
REASONS = {
    "backoffQ": "its window ended (QUEUE-WINDOW-FLUSH)",
    "parked": "the sweep came (QUEUE-SWEEP)",
    "gated": "the sweep asked its gates again (QUEUE-GATE-SWEEP)",
}


class PodDetails(TypedDict):
    """What GetPod tells about a queued pod."""

    attempts: int
    rejections: int
    errors: int
    rejectors: list[str]
    pending: list[str]
    gated_by: str | None
    labels: dict[str, str]
    urgency: str | None


class QueueView(TypedDict, total=False):
    """What the states of a queue and of a scheduler have in common."""

    active: ReadOnly[list[str]]
    backoff: ReadOnly[list[str]]
    parked: ReadOnly[list[str]]
    in_flight: ReadOnly[list[str]]
    pods: ReadOnly[dict[str, PodDetails]]


def queued_pods(view: QueueView) -> list[str]:
    return view["active"] + view["backoff"] + view["parked"]


def in_two_places(view: QueueView) -> bool:
    """Only a defect does that. GetPod may then find either copy."""
    pods = queued_pods(view)
    return len(set(map(key_of, pods))) < len(pods)


def new_pod(name: str, **fields: Any) -> Pod:
    namespace, _, bare_name = key_of(name).partition("/")
    return Pod(name, bare_name, namespace, **fields)


def view_of(places: Places) -> QueueView:
    return cast(QueueView, {place: list(uids) for place, uids in vars(places).items()})


def details(queue: SchedulingQueue, view: QueueView) -> dict[str, PodDetails]:
    return {
        queued.pod.uid: {
            "attempts": queued.attempts,
            "rejections": queued.rejections,
            "errors": queued.errors,
            "rejectors": sorted(queued.rejectors),
            "pending": sorted(queued.pending),
            "gated_by": queued.gated_by,
            "labels": dict(queued.pod.labels),
            "urgency": queued.pod.urgency,
        }
        for uid in queued_pods(view)
        if (queued := queue.get(key_of(uid)))
    }


def pod_lanes(view: QueueView) -> dict[str, Whereabouts]:
    lanes: dict[str, Whereabouts] = {}
    gated = {pod for pod, details in view.get("pods", {}).items() if details["gated_by"]}
    for place in PLACES:
        for pod in view.get(place, ()):
            if pod in lanes:
                lanes[pod] = Whereabouts("twice", f"{lanes[pod].words} + {_WORDS[place]}")
            elif place == "parked" and pod in gated:
                lanes[pod] = Whereabouts("gated", "gated")
            else:
                lanes[pod] = Whereabouts(place, _WORDS[place])
    return lanes
