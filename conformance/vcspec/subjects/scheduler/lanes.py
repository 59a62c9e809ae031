"""A scheduler's timeline: its pods, in its queue and out of it."""

from typing import Any

from vcspec.base import Lanes, Reply, Row, Whereabouts
from vcspec.subjects.queue.view import REASONS, pod_lanes
from vcspec.subjects.scheduler.state import SchedulerState


class SchedulerLanes(Lanes[SchedulerState]):
    reasons = REASONS
    also_told = ("attempts", "binds", "conditions")

    def follow(self, verb: str, arguments: Any, now: int, reply: Reply[SchedulerState]) -> Row:
        lanes = pod_lanes(reply["state"])
        for pod, node in reply["state"]["nodes"].items():
            outside = Whereabouts("bound", f"on {node}") if node else Whereabouts("idle", "unbound")
            lanes.setdefault(pod, outside)
        return lanes, {}
