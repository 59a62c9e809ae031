"""What a queue answers after each step."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from vcspec.subjects.queue.view import PodDetails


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
    rejected_by: NotRequired[dict[str, int]]
    """Each plugin's gauge of unschedulable pods, unless it is 0."""
    incoming: NotRequired[dict[str, int]]
    """The counters of incoming pods for `active`, `backoff` and `unschedulable`, unless 0."""
    held_events: NotRequired[int]
    """The gauge of in-flight events, without the pods."""
    flight_gauge: NotRequired[int]
    """The pods in that gauge."""
    first_attempt: NotRequired[dict[str, int]]
    """The InitialAttemptTimestamp of each queued pod that has one, in ms of the case's clock."""
    discrepancies: NotRequired[list[str]]
    """Each way so far in which its account of its work differed from what its caller saw."""


class PopResult(TypedDict):
    outcome: Literal["pod", "blocked", "closed"]
    pod: NotRequired[str]
    attempts: NotRequired[int]
    rejectors: NotRequired[list[str]]
    """Pending ones included."""
    labels: NotRequired[dict[str, str]]


class FailResult(TypedDict):
    outcome: Literal["accepted", "refused", "not_popped"]


class PatchResult(TypedDict):
    outcome: Literal["error", "no_error"]
