"""What there is to see of a scheduler after each step."""

from typing import NotRequired

from typing_extensions import TypedDict

from vcspec.subjects.queue.view import PodDetails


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
