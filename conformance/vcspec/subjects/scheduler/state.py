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


def unnamed(state: SchedulerState) -> SchedulerState:
    """What a scheduler calls its plugins is its own affair, and so is whether a pod with scheduling
    gates waits outside the queue or is held in it by a PreEnqueue plugin."""
    if not state.get("pods"):
        return state
    pods: dict[str, PodDetails] = {}
    for pod, details in state["pods"].items():
        if not details["gated_by"]:
            rejected = details["attempts"] and (details["rejectors"] or details["pending"])
            pods[pod] = {**details, "rejectors": ["any"] * bool(rejected), "pending": []}
    held = state["pods"].keys() - pods
    return {**state, "pods": pods, "parked": [pod for pod in state["parked"] if pod not in held]}
