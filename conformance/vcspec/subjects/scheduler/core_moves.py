"""Generated steps for any scheduler: pods of several sizes on one node, or a whole cluster."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from vcspec.base import Draw, Given, Reply, Step
from vcspec.base.verbs import Advance, Mend, Refuse, Start, Stop
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.moves import BIND_DELAY, START, SchedulerMoves
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.rules.scheduler.cluster import RELISTED_WITHIN, Cluster


class SchedulerCoreMoves(SchedulerMoves):
    """Only a scenario that starts at START keeps to one node, and in step with the model."""

    _relisted = 0  # when the watch of pods is sure to be whole again

    @cached_property
    def _cluster(self) -> Cluster:
        return Cluster(self.history)

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        given = super().setting(draw, offers)
        return given.model_copy(update={"start": 0}) if draw.one_in(3) else given

    def propose(self, move: str, draw: Draw) -> Iterable[Step]:
        return super().propose(move, draw) if self.given.start == START else self._in_cluster(draw)

    def _in_cluster(self, draw: Draw) -> Iterator[Step]:
        """Several nodes, pods of equal priority, and pods of other schedulers."""
        yield Advance(by=max(draw.pick((BIND_DELAY, BIND_DELAY, 2000)), self._relisted - self.now))
        node, pod = f"node-{self.now}", f"pod-{self.now}"
        if not self._outages.running or draw.one_in(16):
            yield Stop() if self._outages.running else Start()
        if draw.one_in(6):
            yield verbs.AddNode(node=node, cpu=draw.pick((1, 2, 5)))
            yield verbs.SubmitPod(pod=f"on-{node}", foreign=True, node=node)
        for old in self._any(draw) if draw.one_in(2) else ():
            yield verbs.FinishPod(pod=old) if draw.one_in(4) else verbs.EditPod(pod=old)
            yield verbs.RemovePod(pod=old, missed=draw.one_in(4), marked=draw.one_in(2))
        if draw.one_in(6):
            yield Refuse(call="status", of=pod, times=draw.pick((None, 1)))
        yield verbs.SubmitPod(pod=pod, priority=draw.pick((0, 0, 0, 7)), foreign=draw.one_in(8))

    def _new_pod(self, draw: Draw, name: str) -> Iterator[verbs.SubmitPod]:
        for pod in super()._new_pod(draw, name):
            yield pod.model_copy(update={"cpu": 2}) if draw.one_in(4) else pod

    def allows(self, step: Step) -> bool:
        """Which pods of unlike size Volcano 1.15.1 overlooks on a shrunk node follows map order."""
        if self.given.start != START:
            return self._is_alike_on_any_node(step)
        if isinstance(step, verbs.EditNode):
            sizes = [pod.cpu for pod in self._cluster.pods.values()]  # 0 once it has finished
            if 0 in sizes or (len(set(sizes)) > 1 and sum(sizes) > step.cpu):
                return False
        return super().allows(step)

    def _is_alike_on_any_node(self, step: Step) -> bool:
        """Which of Volcano's defects the other steps meet depends on the pods and nodes that it
        chose. The model cannot choose alike, and a known defect would look like a new one."""
        at_rest = not self._cluster.waiting
        if self.now < self._relisted:
            return isinstance(step, Advance)
        if isinstance(step, verbs.SubmitPod):
            placed = not step.node or (at_rest and step.node in self._cluster.free)
            return placed and step.cpu == 1 and not step.gated
        if isinstance(step, verbs.FinishPod) or vars(step).get("missed"):
            return at_rest and step.verb != "remove_node"
        if isinstance(step, Refuse | Mend):
            return step.call == "status"
        return step.verb not in ("stall", "edit_node", "remove_node", "name_rejector")

    def follow(self, step: Step, reply: Reply[SchedulerState]) -> None:
        super().follow(step, reply)
        list(self._cluster.catch_up())
        if vars(step).get("missed"):
            self._relisted = self.now + RELISTED_WITHIN
