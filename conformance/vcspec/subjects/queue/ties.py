"""The model of the queue, for when it has to break a tie as a target did."""

from collections.abc import Container, Iterable, Sequence

from vcspec.base import Peek, Reply
from vcspec.subjects.queue.state import QueueState
from vcspec_reference import QueueConfig, QueuedPod, SchedulingQueue
from vcspec_reference.ranked import Ranked


class FollowingQueue(SchedulingQueue):
    def __init__(self, config: QueueConfig, peek: Peek, closed: Container[tuple[str, str]]) -> None:
        """`peek` is called only in a full tie, or where several gates might refuse a pod."""
        super().__init__(config)
        self._peek, self._closed_gates = peek, closed

    def _gates_for(self, queued: QueuedPod) -> Iterable[str]:
        uid, plugins = queued.pod.uid, super()._gates_for(queued)
        if sum((plugin, uid) in self._closed_gates for plugin in plugins) < 2:
            return plugins
        details = [reply["state"].get("pods", {}).get(uid) for reply in self._peek()[-1:]]
        seen = {pod["gated_by"] for pod in details if pod}
        return sorted(plugins, key=lambda plugin: plugin not in seen)

    def _first_of(self, source: Ranked[QueuedPod]) -> QueuedPod | None:
        first = super()._first_of(source)
        if first is None:
            return None
        best = source.rank(first.pod.key)
        tied = [queued for queued in source.values() if source.rank(queued.pod.key) == best]
        winners = _handed_out(self._peek()) if len(tied) > 1 else ()
        return next((queued for queued in tied if queued.pod.uid in winners), first)


def _handed_out(replies: Sequence[Reply[QueueState]]) -> Container[str]:
    """The UIDs that a target handed out in its last step."""
    if replies and "pod" in replies[-1].get("result", ()):
        return [replies[-1]["result"]["pod"]]
    if len(replies) < 2:
        return ()
    before, after = replies[-2]["state"], replies[-1]["state"]
    if after["waiting"] >= before["waiting"]:
        return ()
    return {*after["held"]} - {*before["held"]} or {*after["held"]} - {*after["active"]}
