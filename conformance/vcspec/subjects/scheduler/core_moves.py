"""Generated steps for any scheduler: pods of several sizes."""

from collections.abc import Iterator

from vcspec.base import Draw, Given, Reply, Step
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.moves import SchedulerMoves
from vcspec.subjects.scheduler.state import SchedulerState


def _filled(state: SchedulerState) -> SchedulerState:
    """A part that the target does not offer counts as empty."""
    return {"binds": {}, "attempts": {}, "in_flight": [], "pods": {}, **state}


class SchedulerCoreMoves(SchedulerMoves):
    def __init__(self, given: Given, state: SchedulerState) -> None:
        super().__init__(given, _filled(state))
        self._sizes: dict[str, int] = {}

    def _new_pod(self, draw: Draw, name: str) -> Iterator[verbs.SubmitPod]:
        for pod in super()._new_pod(draw, name):
            yield pod.model_copy(update={"cpu": 2}) if draw.one_in(4) else pod

    def allows(self, step: Step) -> bool:
        """Which pods of unlike size Volcano 1.15.1 overlooks on a shrunk node follows map order."""
        if isinstance(step, verbs.EditNode):
            sizes = [self._sizes[pod] for pod in self.state["nodes"] if pod in self._sizes]
            if len(set(sizes)) > 1 and sum(sizes) > step.cpu:
                return False
        return super().allows(step)

    def follow(self, step: Step, reply: Reply[SchedulerState]) -> None:
        if isinstance(step, verbs.SubmitPod):
            self._sizes[step.pod] = step.cpu
        super().follow(step, {**reply, "state": _filled(reply["state"])})
