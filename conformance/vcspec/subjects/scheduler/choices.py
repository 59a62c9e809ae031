"""The model of the scheduler, for when it has to wake a pod as a target chose to."""

from collections import Counter

from vcspec.base import Peek
from vcspec_reference import Event, Pod
from vcspec_reference.defects.defect import fresh
from vcspec_reference.scheduler.scheduler import Scheduler, Submitted


class FollowingScheduler(Scheduler):
    """Hints may be broader than the model's, so some events may wake a pod or not. (SCHED-WAKE)"""

    _chances = fresh(Counter[str])  # such events, of which each may wake a pod once

    def remove_node(self, name: str) -> None:
        super().remove_node(name)
        self._chances.update(self.pods.keys())

    def edit_node(self, name: str, cpu: int) -> None:
        super().edit_node(name, cpu)
        self._chances.update(self.pods.keys())

    def _on_edited(self, old: Pod, submitted: Submitted) -> None:
        super()._on_edited(old, submitted)
        self._chances.update(self.pods.keys())

    def _on_marked(self, submitted: Submitted) -> None:
        super()._on_marked(submitted)
        self._chances.update(self.pods.keys())

    def catch_up(self, peek: Peek, settled: bool) -> None:
        """At the end of a step, when every wake-up that is owed has come. A real bind, and so the
        events that follow from it, may come only once the scheduler has had time to settle."""
        while woken := self._woken_in_target(peek):
            self._chances.subtract(woken)
            for uid in woken:
                self.queue.event(Event("*", "*", uid))
            self.tick()
        if settled and self._chances:  # for a pod in flight, an event counts when it returns
            in_flight = self.queue.places().in_flight
            self._chances = Counter({uid: self._chances[uid] for uid in in_flight})

    def _woken_in_target(self, peek: Peek) -> list[str]:
        parked = [uid for uid in self.queue.places().parked if self._chances[uid]]
        seen = peek()[-1:] if parked else ()
        if not seen or "attempts" not in (state := seen[0]["state"]):
            return []
        ahead = {uid: state["attempts"].get(uid, 0) - self.attempts[uid] for uid in parked}
        return [
            uid for uid, by in ahead.items() if by > 0 or (not by and uid not in state["parked"])
        ]
