"""The model of the queue, for when it has to break a tie as a target did."""

from collections.abc import Container, Sequence

from vcspec.base import Peek, Reply
from vcspec.subjects.queue.state import QueueState
from vcspec_reference import QueueConfig, QueuedPod, SchedulingQueue


class FollowingQueue(SchedulingQueue):
    def __init__(self, config: QueueConfig, peek: Peek, closed: Container[tuple[str, str]]) -> None:
        """`peek` is called only in a full tie, or where several gates might refuse a pod."""
        super().__init__(config)
        self._peek, self._closed_gates = peek, closed

    def _passes_gates(self, queued: QueuedPod) -> bool:
        """The plugin that gates a pod is asked first. If that one has opened, any may be."""
        uid = queued.pod.uid
        closed = [plugin for plugin in self.config.hints if (plugin, uid) in self._closed_gates]
        if len(closed) > 1 and queued.gated_by not in closed:
            for reply in self._peek()[-1:]:
                if details := reply["state"].get("pods", {}).get(uid):
                    queued.gated_by = details["gated_by"]
        return super()._passes_gates(queued)

    def _take_first(self) -> QueuedPod | None:
        """The tied pods that the target passed over go behind the one that it took."""
        source = self._active or self._backoff.early
        if first := source.first():
            best, tied = source.rank(first.pod.key), []
            while (queued := source.first()) and source.rank(queued.pod.key) == best:
                tied.append(queued)
                source.remove(queued.pod.key)
            winners = _handed_out(self._peek()) if len(tied) > 1 else ()
            for queued in sorted(tied, key=lambda queued: queued.pod.uid not in winners):
                source.put(queued.pod.key, queued, best)
        return super()._take_first()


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
