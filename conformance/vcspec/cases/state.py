"""What a target answers after each step. Objects go by the names that the case gave them."""

from typing import Any, Literal, NotRequired

from pydantic import TypeAdapter
from typing_extensions import TypedDict

from vcspec.cases.values import Subject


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


class Gauges(TypedDict):
    active: int
    backoff: int
    unschedulable: int
    gated: int


class QueueState(TypedDict):
    active: list[str]
    backoff: list[str]
    parked: list[str]
    in_flight: list[str]
    held: list[str]
    """Handed out by a Pop, and neither done nor failed since."""
    waiting: int
    """Pops that are blocked."""
    refusals: dict[str, int]
    """How often a PreEnqueue plugin has refused each pod."""
    patched: list[str]
    """The pods whose status patch has reached the API dispatcher."""
    cycle: NotRequired[int]
    queued: NotRequired[list[str]]
    """PendingPods."""
    pods: NotRequired[dict[str, PodDetails]]
    gauges: NotRequired[Gauges]


class DeleteOptions(TypedDict):
    uid: str | None
    propagation: str | None


class CollectorState(TypedDict):
    objects: dict[str, Literal["kept", "terminating"]]
    """The Jobs and dependants that exist."""
    reads: NotRequired[dict[str, int]]
    """The collector's GETs, by Job name. A LIST after start-up counts for every Job."""
    deletes: NotRequired[dict[str, int]]
    last_delete: NotRequired[dict[str, DeleteOptions]]
    skew_warnings: NotRequired[list[str]]


class SchedulerState(TypedDict):
    nodes: dict[str, str | None]
    """Every pod that exists, with the node that it is bound to."""
    conditions: dict[str, str]
    """The reason of each pod whose PodScheduled condition is False."""
    binds: NotRequired[dict[str, int]]
    """Bind requests, refused ones included."""
    attempts: NotRequired[dict[str, int]]
    active: NotRequired[list[str]]
    backoff: NotRequired[list[str]]
    parked: NotRequired[list[str]]
    in_flight: NotRequired[list[str]]
    pods: NotRequired[dict[str, PodDetails]]


class AdmissionState(TypedDict):
    """Admission cases are dry runs, and leave nothing to see."""


class PopResult(TypedDict):
    outcome: Literal["pod", "blocked", "closed"]
    pod: NotRequired[str]
    attempts: NotRequired[int]
    rejectors: NotRequired[list[str]]
    """Pending ones included."""
    labels: NotRequired[dict[str, str]]


class FailResult(TypedDict):
    outcome: Literal["accepted", "refused", "not_popped"]


class AdmitResult(TypedDict):
    outcome: Literal["accepted", "refused"]
    ttl: NotRequired[int | None]
    """As it would be stored."""
    warned: NotRequired[bool]
    """Whether the answer warned of an unknown field."""


State = dict[str, Any]


class Reply(TypedDict):
    state: State
    result: NotRequired[dict[str, Any]]


STATES: dict[Subject, TypeAdapter[Any]] = {
    "queue": TypeAdapter(QueueState),
    "collector": TypeAdapter(CollectorState),
    "scheduler": TypeAdapter(SchedulerState),
    "admission": TypeAdapter(AdmissionState),
}

# The parts of a state that a target may leave out, and the offer that promises each.
OFFERED_BY: dict[Subject, dict[str, str]] = {
    "queue": {
        "cycle": "pod-details",
        "queued": "pod-details",
        "pods": "pod-details",
        "gauges": "gauges",
    },
    "collector": {
        "reads": "api-log",
        "deletes": "api-log",
        "last_delete": "api-log",
        "skew_warnings": "skew-warnings",
    },
    "scheduler": {"binds": "api-log"}
    | dict.fromkeys(("attempts", "active", "backoff", "parked", "in_flight", "pods"), "queue-view"),
    "admission": {},
}
