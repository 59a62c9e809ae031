"""A queue's timeline: its pods, and the end of each one's backoff."""

from typing import Any

from vcspec.base import Given, Lanes, Reply, Row, Whereabouts
from vcspec.subjects.queue.state import QueueState
from vcspec.subjects.queue.view import REASONS, pod_lanes
from vcspec_reference.queue.backoff import doubling


class QueueLanes(Lanes[QueueState]):
    due_word = "end of backoff"

    def __init__(self, given: Given) -> None:
        self._given = given
        self._failed_at: dict[str, int] = {}
        self.marks_seconds = given.features.SchedulerPopFromBackoffQ
        unaligned = {"backoffQ": "a flush came after its backoff (QUEUE-WINDOW-OFF)"}
        self.reasons = REASONS if self.marks_seconds else REASONS | unaligned

    def follow(self, verb: str, arguments: Any, now: int, reply: Reply[QueueState]) -> Row:
        state, given, ends = reply["state"], self._given, {}
        if verb == "fail" and reply["result"].get("outcome") == "accepted":
            self._failed_at[arguments["pod"] if isinstance(arguments, dict) else arguments] = now
        lanes = pod_lanes(state)
        for pod in state.get("held", ()):  # with hints off, the queue lists no pods in flight
            lanes.setdefault(pod, Whereabouts("in_flight", "in flight"))
        for pod, details in state.get("pods", {}).items():
            failures = details["errors"] or details["rejections"]
            if pod in state["backoff"] and pod in self._failed_at and failures > 0:
                delay = doubling(given.initial_backoff, given.max_backoff, min(failures, 64))
                ends[pod] = self._failed_at[pod] + delay
        return lanes, ends
