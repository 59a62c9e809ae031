"""Generated steps for the scheduler. Each is followed by the time that a real one needs to bind."""

from collections.abc import Iterable, Iterator

from vcspec.base import Draw, Expect, FaultMoves, Given, Reply, Size, Step
from vcspec.base.values import key_of
from vcspec.base.verbs import HOUR, Advance, Mend, Refuse, Stall, Start, Stop
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.rules.outages import name_of

BIND_DELAY = 100
# Steps stay two rounds of binds (20 ms each) away from a window's edge, on either side.
START = 50
NAMES = ("a", "b", "c")
_PAUSE = Advance(by=BIND_DELAY)
_START_UP = Advance(by=200)  # a real one polls twice for its caches


def settled(step: Step) -> bool:
    """Whether a real scheduler has had the time to bind."""
    return isinstance(step, Expect) or (isinstance(step, Advance) and step.by == BIND_DELAY)


class SchedulerMoves(FaultMoves[SchedulerState]):
    needs = frozenset({"submit_pod", "priorities", "long-waits"})
    length = 120
    weights = {
        "submit": 6,
        "node": 4,
        "wait": 3,
        "edit": 3,
        "remove": 2,
        "refuse": 3,
        "compete": 2,
        "bypass": 2,
        "outage": 2,
        "stall": 3,
        "mend": 4,
        "conflict": 4,
        "name_rejector": 1,
        "resize": 2,
        "replace_node": 2,
        "restart": 1,
        "finish": 2,
    }
    essential = frozenset({"submit", "node", "mend"})
    variants = (*[Size(3), Size(3), Size(3), Size(24)] * 2, Size(2, wait=HOUR // 3))

    def __init__(self, given: Given, state: SchedulerState) -> None:
        super().__init__(given, state)
        self._node: str | None = None
        self._priorities: set[int] = set()
        self._gated: set[str] = set()
        self._paused, self._starting = True, False

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        if "start" in offers and draw.one_in(3):
            return Given(start=START, running=False)
        return Given(start=START, workers=draw.pick((1, 2, 2)) if "workers" in offers else None)

    def propose(self, move: str, draw: Draw) -> Iterable[Step]:
        if not self._paused:
            yield _PAUSE
        if not self._outages.running and not self._generations:
            move = "backlog"
        elif not self._outages.running and draw.one_in(2):
            move = "restart"
        for step in super().propose(move, draw):
            yield step
            yield from [_START_UP] * self._starting
            yield _PAUSE

    def _any(self, draw: Draw) -> list[str]:
        return [draw.pick(list(self.state["nodes"]))] if self.state["nodes"] else []

    def _new_pod(self, draw: Draw, name: str) -> Iterator[verbs.SubmitPod]:
        if key_of(name) not in map(key_of, self.state["nodes"]):
            yield verbs.SubmitPod(
                pod=self._fresh(name),
                priority=draw.pick(range(64)),
                urgency=draw.pick((None, None, None, "50")),
                gated=draw.one_in(8),
            )

    def submit(self, draw: Draw) -> Iterator[Step]:
        return self._new_pod(draw, draw.pick(NAMES))

    def node(self, draw: Draw) -> Iterator[Step]:
        if not self._node:
            yield verbs.AddNode(node=f"node-{self.now}", cpu=draw.pick((1, 1, 2, 3)))
        elif draw.one_in(4):
            yield verbs.RemoveNode(node=self._node)

    def resize(self, draw: Draw) -> Iterator[Step]:
        if self._node:
            yield verbs.EditNode(node=self._node, cpu=draw.pick((1, 2, 3)))
            yield from (pod for name in draw.some(NAMES) for pod in self._new_pod(draw, name))

    def replace_node(self, draw: Draw) -> Iterator[Step]:
        if self._node and self.given.workers != 2:
            name = name_of(self._node)
            yield verbs.RemoveNode(node=self._node)
            yield from self.submit(draw) if draw.one_in(2) else ()
            yield verbs.AddNode(node=f"{name}#{self.now}", cpu=draw.pick((1, 2, 3)))

    def restart(self, draw: Draw) -> Iterator[Step]:
        if self._outages.running:
            yield Stop()
            return
        if not self._has_time_to_start():
            yield Advance(by=400)
        yield Start()

    def _has_time_to_start(self) -> bool:
        """Whether a real scheduler's first failures will fall in this second, as the model's do."""
        return self._until(1000) > _START_UP.by + BIND_DELAY

    def wait(self, draw: Draw) -> Iterator[Step]:
        yield Advance(by=draw.pick((900, 1900, 4900)))

    def edit(self, draw: Draw) -> Iterator[Step]:
        for pod in self._any(draw):
            yield verbs.EditPod(pod=pod, labels={"at": str(self.now)}, ungate=draw.one_in(2))

    def remove(self, draw: Draw) -> Iterator[Step]:
        return (verbs.RemovePod(pod=pod) for pod in self._any(draw))

    def finish(self, draw: Draw) -> Iterator[Step]:
        """A pod ends, another may take its room, and it is cleared away."""
        for pod in self._any(draw):
            if self._node and self.state["nodes"][pod] == name_of(self._node):
                yield verbs.FinishPod(pod=pod, phase=draw.pick(("Succeeded", "Failed")))
                yield from self.submit(draw)
                yield verbs.RemovePod(pod=pod)

    def name_rejector(self, draw: Draw) -> Iterator[Step]:
        return (verbs.NameRejector(pod=pod) for pod in self._any(draw))

    def _clear(self, draw: Draw) -> Iterator[Step]:
        """Leaves an empty node."""
        yield from (verbs.RemovePod(pod=pod) for pod in list(self.state["nodes"]))
        if not self._node:
            yield from self.node(draw)

    def compete(self, draw: Draw) -> Iterator[Step]:
        """Pods that wait together, for a worker or for a node."""
        yield from self._clear(draw)
        if draw.one_in(2):
            hold: Step = Stall(call="next", of=NAMES[0])
            free: Step = Mend(call="next", of=NAMES[0])
        else:
            hold = verbs.RemoveNode(node=self._node)
            free = verbs.AddNode(node=f"small-{self.now}")
        yield hold
        for name in NAMES:
            yield from self._new_pod(draw, name)
        yield free
        yield from self.wait(draw)

    def backlog(self, draw: Draw) -> Iterator[Step]:
        """Pods that wait for the start. The lesser ones claim an urgency."""
        yield verbs.AddNode(node=f"node-{self.now}", cpu=draw.pick((1, 2)))
        pods = [pod for name in NAMES for pod in self._new_pod(draw, name)]
        for pod in pods:
            urgency = "50" if pod.priority < max(other.priority for other in pods) else None
            yield pod.model_copy(update={"urgency": urgency, "gated": False})
        yield from self.restart(draw)

    def bypass(self, draw: Draw) -> Iterator[Step]:
        """A pod is held back beside free room, by a gate, its size or its scheduler's name."""
        yield from self._clear(draw)
        why = dict([draw.pick((("gated", True), ("cpu", 4), ("foreign", True)))])
        yield verbs.SubmitPod(pod=self._fresh(NAMES[0]), priority=self.now).model_copy(update=why)
        yield Advance(by=1900)
        yield from self._new_pod(draw, NAMES[1])

    def outage(self, draw: Draw) -> Iterator[Step]:
        """Binds fail for long enough to show a hot loop."""
        yield from self._clear(draw)
        yield Refuse(call="bind", of=NAMES[0])
        yield from self._new_pod(draw, NAMES[0])
        yield from (Advance(by=1900), Mend(call="bind", of=NAMES[0]))

    def refuse(self, draw: Draw) -> Iterator[Step]:
        yield from self._clear(draw)
        for pod in self._new_pod(draw, draw.pick(NAMES)):
            call = draw.pick(("bind", "bind", "lookup", "snapshot"))
            yield Refuse.model_validate(
                {"call": call, "of": name_of(pod.pod), "times": draw.pick((1, 2))}
            )
            yield pod
            yield from self.wait(draw)

    def stall(self, draw: Draw) -> Iterator[Step]:
        for pod in self._new_pod(draw, draw.pick(NAMES)):
            yield Stall(call="bind" if draw.one_in(2) else "attempt", of=name_of(pod.pod))
            yield pod
            if draw.one_in(2):
                yield verbs.EditPod(pod=pod.pod, labels={"at": str(self.now)})

    def conflict(self, draw: Draw) -> Iterator[Step]:
        """Two workers on one snapshot, of which the second then stops before its next Pop."""
        if self.given.workers != 2:
            return
        yield from self._clear(draw)
        pods = [pod for name in NAMES[:2] for pod in self._new_pod(draw, name)]
        for pod in pods:
            yield from (
                Stall(call="attempt", of=name_of(pod.pod)),
                Stall(call="next", of=name_of(pod.pod)),
                pod,
            )
        yield Mend(call="attempt", of=NAMES[0])
        if draw.one_in(3):
            yield verbs.RemovePod(pod=pods[1].pod)
            yield from self._new_pod(draw, NAMES[1])
        yield Mend(call="attempt", of=NAMES[1])

    def allows(self, step: Step) -> bool:
        if self._starting:
            return step == _START_UP
        if isinstance(step, Advance):
            return (self.now + step.by) % BIND_DELAY == START
        if isinstance(step, Start) and not self._outages.running and not self._has_time_to_start():
            return False
        if isinstance(step, verbs.SubmitPod) and step.priority in self._priorities:
            return False  # pods that failed together would be in a full tie
        if isinstance(step, verbs.SubmitPod) and step.gated:
            if ("bind", name_of(step.pod)) in self._outages.refused:
                return False  # two reasons for refusal would add a third round of binds
        elif isinstance(step, verbs.AddNode) and self._node:
            return False  # which of two nodes is chosen is not specified
        elif isinstance(step, verbs.AddNode) and "#" in step.node and self.given.workers == 2:
            return False  # what is seen of it may depend on which worker looks
        elif isinstance(step, Mend) and step.call == "attempt":
            namesakes = [p for p in self.state.get("in_flight", ()) if name_of(p) == step.of]
            if len(namesakes) > 1:
                return False  # two workers would go on at once, in either order
        return self._paused and not self._may_hide_room(step) and not self._races_bind(step)

    def _races_bind(self, step: Step) -> bool:
        """In Volcano 1.15.1, two handlers race to decide whether such an edit frees the room."""
        if not isinstance(step, verbs.EditPod):
            return False
        stalled = ("bind", name_of(step.pod)) in self._outages.stalled
        return stalled and self._is_being_bound(step.pod)

    def _may_hide_room(self, step: Step) -> bool:
        """Whether one pod's attempt could fall into another's refused bind, with no sure outcome.

        In Volcano 1.15.1, whether the room then shows again depends on which worker looks, and on
        which of two handlers first hears of the refusal.
        """
        waiting = {pod for pod, node in self.state["nodes"].items() if not node}
        if isinstance(step, verbs.SubmitPod) and waiting:
            refused = any(
                ("bind", name_of(pod)) in self._outages.refused for pod in (*waiting, step.pod)
            )
            return refused or step.gated or bool(waiting & self._gated)
        if isinstance(step, Refuse) and step.call == "bind":
            return bool(waiting)
        if isinstance(step, verbs.RemovePod) and self.given.workers == 2:
            return self._is_being_bound(step.pod)
        return False

    def _is_being_bound(self, pod: str) -> bool:
        return pod in self.state.get("binds", ()) and not self.state["nodes"].get(pod, "gone")

    def follow(self, step: Step, reply: Reply[SchedulerState]) -> None:
        self._paused = isinstance(step, Advance)
        self._starting = not self._outages.running and isinstance(step, Start)
        super().follow(step, reply)
        if isinstance(step, verbs.SubmitPod):
            self._priorities.add(step.priority)
            self._gated.update([step.pod] * step.gated)
        elif isinstance(step, verbs.AddNode | verbs.RemoveNode):
            self._node = step.node if isinstance(step, verbs.AddNode) else None
