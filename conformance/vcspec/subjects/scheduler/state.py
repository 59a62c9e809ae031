"""What there is to see of a scheduler after each step."""

from typing import NotRequired

from typing_extensions import TypedDict

from vcspec.subjects.queue.view import PodDetails


class SchedulerState(TypedDict):
    nodes: dict[str, str | None]
    """Every pod that exists, with the name of the node that it is bound to, which has no `#`."""
    conditions: dict[str, str]
    """The reason of each pod whose PodScheduled condition is False."""
    binds: NotRequired[dict[str, int]]
    """Bind requests, refused ones included."""
    messages: NotRequired[dict[str, str]]
    """The message of each condition in `conditions` that the scheduler wrote."""
    announced: NotRequired[dict[str, list[str]]]
    """The reasons of the events about each pod that exists and has any, each once."""
    prepared: NotRequired[list[str]]
    """The pods that exist, for which a plugin's pre-bind step has run and was not rolled back."""
    attempts: NotRequired[dict[str, int]]
    active: NotRequired[list[str]]
    backoff: NotRequired[list[str]]
    parked: NotRequired[list[str]]
    in_flight: NotRequired[list[str]]
    pods: NotRequired[dict[str, PodDetails]]
