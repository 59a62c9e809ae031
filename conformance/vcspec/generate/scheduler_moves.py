"""Generated steps for the scheduler. Each is followed by the time that a real one needs to bind."""

from collections.abc import Iterable, Iterator

from vcspec.cases.given import Given
from vcspec.cases.state import Reply, State
from vcspec.cases.values import key_of, name_of
from vcspec.cases.verbs import Step, common, scheduler
from vcspec.generate.dice import Dice
from vcspec.generate.moves import Moves

BIND_DELAY = 100
# Steps stay two rounds of binds (20 ms each) away from a window's edge, on either side.
_START = 50
NAMES = ("a", "b", "c")
_PAUSE = common.Advance(by=BIND_DELAY)


def _name(pod: scheduler.SubmitPod) -> str:
    return pod.pod.partition("#")[0]


class SchedulerMoves(Moves):
    subject = "scheduler"
    length = 120
    weights = {  # noqa: RUF012
        "submit": 6,
        "node": 4,
        "wait": 3,
        "edit": 3,
        "remove": 2,
        "refuse": 3,
        "compete": 2,
        "stall": 3,
        "mend": 4,
        "conflict": 2,
        "name_rejector": 1,
    }
    essential = frozenset({"submit", "node", "mend"})
    hard_places = ("no room", "refused call", "conflict", "update in flight")

    def __init__(self, given: Given, state: State) -> None:
        super().__init__(given, state)
        self._node: str | None = None
        self._priorities: set[int] = set()
        self._gated: set[str] = set()
        self._refused: set[tuple[str, str]] = set()
        self._stalled: set[tuple[str, str]] = set()
        self._paused = True
        self._binds_at_attempt: dict[str, int] = {}

    @classmethod
    def setting(cls, dice: Dice, offers: frozenset[str]) -> Given:
        return Given(start=_START, workers=dice.pick((1, 2)) if "workers" in offers else None)

    def propose(self, move: str, dice: Dice) -> Iterable[Step]:
        if not self._paused:
            yield _PAUSE
        for step in super().propose(move, dice):
            yield from (step, _PAUSE)

    def _any(self, dice: Dice) -> list[str]:
        return [dice.pick(list(self.state["nodes"]))] if self.state["nodes"] else []

    def _new_pod(self, dice: Dice, name: str) -> Iterator[scheduler.SubmitPod]:
        if key_of(name) not in map(key_of, self.state["nodes"]):
            yield scheduler.SubmitPod(
                pod=self._fresh(name),
                priority=dice.pick(range(64)),
                urgency=dice.pick((None, None, None, "50")),
                gated=dice.one_in(8),
            )

    def submit(self, dice: Dice) -> Iterator[Step]:
        return self._new_pod(dice, dice.pick(NAMES))

    def node(self, dice: Dice) -> Iterator[Step]:
        if not self._node:
            yield scheduler.AddNode(node=f"node-{self.now}", cpu=dice.pick((1, 1, 2, 3)))
        elif dice.one_in(4):
            yield scheduler.RemoveNode(node=self._node)

    def wait(self, dice: Dice) -> Iterator[Step]:
        yield common.Advance(by=dice.pick((900, 1900, 4900)))

    def edit(self, dice: Dice) -> Iterator[Step]:
        for pod in self._any(dice):
            yield scheduler.EditPod(pod=pod, labels={"at": str(self.now)}, ungate=dice.one_in(2))

    def remove(self, dice: Dice) -> Iterator[Step]:
        return (scheduler.RemovePod(pod=pod) for pod in self._any(dice))

    def name_rejector(self, dice: Dice) -> Iterator[Step]:
        return (scheduler.NameRejector(pod=pod) for pod in self._any(dice))

    def _clear(self, dice: Dice) -> Iterator[Step]:
        """Leaves an empty node."""
        yield from (scheduler.RemovePod(pod=pod) for pod in list(self.state["nodes"]))
        if not self._node:
            yield from self.node(dice)

    def compete(self, dice: Dice) -> Iterator[Step]:
        """Pods that wait together, for a worker or for a node."""
        yield from self._clear(dice)
        if dice.one_in(2):
            hold: Step = common.Stall(call="next", of=NAMES[0])
            free: Step = common.Mend(call="next", of=NAMES[0])
        else:
            hold = scheduler.RemoveNode(node=self._node)
            free = scheduler.AddNode(node=f"small-{self.now}")
        yield hold
        for name in NAMES:
            yield from self._new_pod(dice, name)
        yield free
        yield from self.wait(dice)

    def refuse(self, dice: Dice) -> Iterator[Step]:
        yield from self._clear(dice)
        for pod in self._new_pod(dice, dice.pick(NAMES)):
            call = dice.pick(("bind", "bind", "lookup", "snapshot"))
            yield common.Refuse.model_validate(
                {"call": call, "of": _name(pod), "times": dice.pick((1, 2))}
            )
            yield pod
            yield from self.wait(dice)

    def stall(self, dice: Dice) -> Iterator[Step]:
        for pod in self._new_pod(dice, dice.pick(NAMES)):
            yield common.Stall(call="bind" if dice.one_in(2) else "attempt", of=_name(pod))
            yield pod

    def conflict(self, dice: Dice) -> Iterator[Step]:
        """Two workers on one snapshot, of which the second then stops before its next Pop."""
        if self.given.workers != 2:
            return
        yield from self._clear(dice)
        pods = [pod for name in NAMES[:2] for pod in self._new_pod(dice, name)]
        for pod in pods:
            yield from (
                common.Stall(call="attempt", of=_name(pod)),
                common.Stall(call="next", of=_name(pod)),
                pod,
            )
        yield common.Mend(call="attempt", of=NAMES[0])
        if dice.one_in(3):
            yield scheduler.RemovePod(pod=pods[1].pod)
            yield from self._new_pod(dice, NAMES[1])
        yield common.Mend(call="attempt", of=NAMES[1])

    def mend(self, dice: Dice) -> Iterator[Step]:
        if broken := sorted(self._refused | self._stalled):
            call, key = dice.pick(broken)
            yield common.Mend.model_validate({"call": call, "of": name_of(key)})

    def allows(self, step: Step) -> bool:
        if isinstance(step, common.Advance):
            return (self.now + step.by) % BIND_DELAY == _START
        if isinstance(step, scheduler.SubmitPod) and step.priority in self._priorities:
            return False  # pods that failed together would be in a full tie
        if isinstance(step, scheduler.SubmitPod) and step.gated:
            if ("bind", key_of(step.pod)) in self._refused:
                return False  # two reasons for refusal would add a third round of binds
        elif isinstance(step, scheduler.AddNode) and self._node:
            return False  # which of two nodes is chosen is not specified
        if isinstance(step, scheduler.RemoveNode) and (
            any(self.state["nodes"].values())
            or any(call == "bind" for call, _ in self._refused | self._stalled)
        ):
            return False  # Volcano 1.15.1 crashes on news of a pod whose node is gone
        return self._paused and not self._claims_twice(step) and not self._may_hide_room(step)

    def _may_hide_room(self, step: Step) -> bool:
        """Whether one pod's attempt could fall into another's refused bind, with no sure outcome.

        In Volcano 1.15.1, whether the room then shows again depends on which worker looks, and on
        which of two handlers first hears of the refusal.
        """
        waiting = {pod for pod, node in self.state["nodes"].items() if not node}
        if isinstance(step, scheduler.SubmitPod) and waiting:
            keys = {key_of(pod) for pod in (*waiting, step.pod)}
            refused = any(("bind", key) in self._refused for key in keys)
            return refused or step.gated or bool(waiting & self._gated)
        if isinstance(step, common.Refuse) and step.call == "bind":
            return bool(waiting)
        if isinstance(step, scheduler.RemovePod) and self.given.workers == 2:
            return step.pod in waiting and step.pod in self.state["binds"]
        return False

    def _claims_twice(self, step: Step) -> bool:
        """Whether a pod could reach the binder while a bind under its name holds the node.

        Volcano 1.15.1 then retries it without pause, so virtual time would never move again.
        """
        if isinstance(step, scheduler.SubmitPod | scheduler.EditPod):
            key = key_of(step.pod)
            stalled = ("bind", key) in self._stalled
            tried = [pod for pod in self.state["attempts"] if key_of(pod) == key]
            if isinstance(step, scheduler.SubmitPod):
                return stalled and bool(tried)
            return stalled and step.pod in self.state["binds"] and not self.state["nodes"][step.pod]
        if isinstance(step, common.Mend) and step.call == "attempt":
            key, binds = key_of(step.of), sum(self.state["binds"].values())
            popped = [pod for pod in self.state["in_flight"] if key_of(pod) == key]
            replaced = key in map(key_of, self.state["nodes"].keys() - popped)
            may_win = any(self._binds_at_attempt.get(pod) == binds for pod in popped)
            return len(popped) > 1 or (replaced and may_win)
        return False

    def _reached(self, step: Step, reply: Reply) -> Iterator[str]:
        before, after = self.state, reply["state"]
        self._paused = isinstance(step, common.Advance)
        for pod, _ in after["attempts"].items() - before["attempts"].items():
            self._binds_at_attempt[pod] = sum(after["binds"].values())
        if isinstance(step, scheduler.SubmitPod):
            self._priorities.add(step.priority)
            self._gated.update([step.pod] * step.gated)
        elif isinstance(step, scheduler.AddNode | scheduler.RemoveNode):
            self._node = step.node if isinstance(step, scheduler.AddNode) else None
        elif isinstance(step, common.Refuse | common.Stall):
            faults = self._stalled if isinstance(step, common.Stall) else self._refused
            faults.add((step.call, key_of(step.of)))
        elif isinstance(step, common.Mend):
            self._refused.discard((step.call, key_of(step.of)))
            self._stalled.discard((step.call, key_of(step.of)))
        elif isinstance(step, scheduler.EditPod) and step.pod in before["in_flight"]:
            yield "update in flight"
        for pod, reason in after["conditions"].items() - before["conditions"].items():
            if reason != "SchedulingGated" and pod in after["nodes"]:
                yield "no room" if reason == "Unschedulable" else "refused call"
        if any(
            d["urgency"] == "100" and pod not in before["pods"] for pod, d in after["pods"].items()
        ):
            yield "conflict"
