"""Generated steps for the queue."""

from collections.abc import Iterator
from typing import Any

from vcspec.cases.given import Given
from vcspec.cases.state import Reply, State
from vcspec.cases.values import key_of
from vcspec.cases.verbs import Step, queue
from vcspec.cases.verbs.common import Advance
from vcspec.generate.dice import Dice
from vcspec.generate.moves import Moves
from vcspec_reference.queue.scheduling_queue import SWEEP_PERIOD

NAMES = ("a", "b", "c", "d", "other/a")
PLUGINS = ("Fit", "Quota", "PodTopologySpread")
EVENTS = (
    *["Node/Add", "*/*"] * 2,
    "Node/Update",
    "Node/UpdateNodeLabel",
    "PersistentVolumeClaim/Add",
    "AssignedPod/Delete",
)
REGISTRATIONS = (
    *EVENTS[1:],
    "Node/*",
    "Pod/Update",
    "Pod/UpdatePodLabel",
    "Pod/UpdatePodToleration",
    "Pod/*",
    "AssignedPod/Add",
    "AssignedPod/Update",
)
URGENCIES = (
    None,
    None,
    None,
    "100",
    "-1",
    "+7",
    "4294967296",
    "high",
    "1.5",
    "9223372036854775808",
)
LABELS: tuple[dict[str, str], ...] = ({}, {"app": "db"}, {"app": "web"})


def _queued_keys(state: State) -> list[str]:
    return [key_of(pod) for place in ("active", "backoff", "parked") for pod in state[place]]


def in_two_places(state: State) -> bool:
    keys = _queued_keys(state)
    return len(set(keys)) < len(keys)


class QueueMoves(Moves):
    subject = "queue"
    weights = {  # noqa: RUF012
        "add": 7,
        "pop": 9,
        "fail": 11,
        "wait": 9,
        "event": 5,
        "update": 4,
        "gate": 3,
        "activate": 3,
        "done": 2,
        "delete": 2,
        "replace": 1,
        "assigned_pod": 2,
        "retry": 2,
        "patch_status": 1,
        "close": 1,
    }
    essential = frozenset({"add", "pop", "fail", "wait"})
    hard_places = (
        "window edge",
        "event in flight",
        "gate refusal",
        "same-name replacement",
        "early pop",
        "blocked pop served",
        "sweep",
    )

    def __init__(self, given: Given, state: State) -> None:
        super().__init__(given, state)
        self._latest: dict[str, str] = {}
        self._gates: dict[str, str] = {}
        self._out: list[str] = []  # popped and not failed, Done or not
        self._closed = False

    @classmethod
    def setting(cls, dice: Dice, offers: frozenset[str]) -> Given:
        fields: dict[str, Any] = {"start": dice.pick((0, 0, 1, 400, 999))}
        fields["features"] = features = {}
        if dice.one_in(4) and "early-pop-off" in offers:
            features["SchedulerPopFromBackoffQ"] = False
        if dice.one_in(4) and "hints-off" in offers:
            features["SchedulerQueueingHints"] = False
        if dice.one_in(4):
            features["SchedulerAsyncAPICalls"] = True
        if dice.one_in(3):
            fields["initial_backoff"] = dice.pick((0, 300, 1000, 1500, 4000))
            fields["max_backoff"] = dice.pick((0, 1000, 2500, 10_000))
        if dice.one_in(2):
            fields["max_parked"] = dice.pick((0, 5000, 30_000))
        if not dice.one_in(4):
            answers = ("queue", "queue", "queue", "skip", "error", "match")
            fields["plugins"] = {
                plugin: {dice.pick(REGISTRATIONS): dice.pick(answers) for _ in range(3)}
                for plugin in PLUGINS
            }
        return Given(**fields)

    def _any(self, dice: Dice) -> list[str]:
        """One pod as the informer has it, if there is any."""
        return [dice.pick(list(self._latest.values()))] if self._latest else []

    def add(self, dice: Dice, name: str | None = None) -> Iterator[Step]:
        name = name or dice.pick(NAMES)
        if key_of(name) in _queued_keys(self.state):
            return
        latest = self._latest.get(name)
        if latest in self.state["held"] and not dice.one_in(4):
            return
        self._latest[name] = pod = latest if latest and dice.one_in(2) else self._fresh(name)
        if dice.one_in(8):
            yield queue.Gate(pod=pod)
        if dice.one_in(12):
            yield queue.Update(pod=pod)
            return
        extras: dict[str, Any] = {"priority": dice.pick((0, 0, 0, 5, -5))}
        extras["urgency"] = dice.pick(URGENCIES)
        extras["affinity"] = dice.pick(LABELS)
        yield queue.Add(pod=pod, **{key: value for key, value in extras.items() if value})

    def pop(self, dice: Dice) -> Iterator[Step]:
        if self.state["active"] or self.state["backoff"] or dice.one_in(6):
            yield queue.Pop()

    def fail(self, dice: Dice) -> Iterator[Step]:
        if not self._out:
            return
        pod, plugins = dice.pick(self._out), list(self.given.plugins)
        if dice.one_in(3):
            yield queue.ClearRejectors(pod=pod)
        named: dict[str, Any] = {}
        if not dice.one_in(3):
            named["rejectors"] = dice.some(plugins, 4) or [dice.pick(plugins)]
        if dice.one_in(4):
            named["pending"] = [dice.pick(plugins)]
        yield queue.Fail(pod=pod, **named)

    def retry(self, dice: Dice) -> Iterator[Step]:
        """A run of failures, which single steps seldom add up to."""
        for pod in self._any(dice):
            for _ in range(dice.pick((1, 2, 3, 5))):
                yield from (queue.Activate(pod=pod), queue.Pop())
                yield queue.Fail(pod=pod, rejectors=dice.some(["Fit"], 4))

    def wait(self, dice: Dice) -> Iterator[Step]:
        edge, sweep = self._until(1000), self._until(SWEEP_PERIOD, self.given.start)
        near = (1, 300, 1000, edge - 1, edge, edge, edge + 999, edge + 1000, 2000, 4000, 10_000)
        far = (sweep - 1, sweep, sweep + SWEEP_PERIOD, sweep + 270_000, sweep + 300_000)
        yield Advance(by=dice.pick(far if self.state["parked"] and dice.one_in(3) else near) or 1)

    def event(self, dice: Dice) -> Iterator[Step]:
        extras: dict[str, Any] = {}
        for pod in self._any(dice) if dice.one_in(3) else ():
            extras["about"] = pod
        if dice.one_in(5):
            extras["only"] = self._any(dice)
        yield queue.Event(event=dice.pick(EVENTS), **extras)

    def update(self, dice: Dice) -> Iterator[Step]:
        changes: dict[str, Any] = {
            "labels": dice.pick(LABELS),
            "tolerations": dice.pick((0, 1, 2)),
            "urgency": dice.pick(URGENCIES[3:]),
        }
        for pod in self._any(dice):
            yield queue.Update(pod=pod, **{key: changes[key] for key in dice.some(list(changes))})

    def gate(self, dice: Dice) -> Iterator[Step]:
        if self._gates and dice.one_in(2):
            pod = dice.pick(list(self._gates))
            yield queue.Ungate(pod=pod, by=self._gates[pod])
        for pod in self._any(dice) if dice.one_in(2) else ():
            yield queue.Gate(pod=pod, by=dice.pick(list(self.given.plugins)), error=dice.one_in(4))

    def activate(self, dice: Dice) -> Iterator[Step]:
        return (queue.Activate(pod=pod) for pod in self._any(dice))

    def done(self, dice: Dice) -> Iterator[Step]:
        if self._out:
            yield queue.Done(pod=dice.pick(self._out))

    def delete(self, dice: Dice) -> Iterator[Step]:
        return (queue.Delete(pod=pod) for pod in self._any(dice))

    def replace(self, dice: Dice) -> Iterator[Step]:
        if dice.one_in(3):  # an informer that missed the delete reports an update
            for name in (pod.partition("#")[0] for pod in self.state["active"][:1]):
                self._latest[name] = self._fresh(name)
                yield queue.Update(pod=self._latest[name])
            return
        for pod in self.state["held"][:1]:
            name = pod.partition("#")[0]
            yield queue.Delete(pod=self._latest.pop(name, pod))
            yield from self.add(dice, name)

    def assigned_pod(self, dice: Dice) -> Iterator[Step]:
        yield queue.AssignedPod(
            pod=dice.pick(("placed", "placed", "other/placed")),
            labels=dice.pick(LABELS),
            action=dice.pick(("Add", "Add", "UpdatePodLabel", "UpdatePodScaleDown")),
        )

    def patch_status(self, dice: Dice) -> Iterator[Step]:
        if self.given.features.SchedulerAsyncAPICalls:
            yield from (queue.PatchStatus(pod=pod) for pod in self._any(dice))

    def close(self, dice: Dice) -> Iterator[Step]:
        if not self._closed and dice.one_in(5):
            yield queue.Close()

    def allows(self, step: Step) -> bool:
        if in_two_places(self.state):
            return False  # a defect did that, and anything may follow
        if isinstance(step, queue.Add):
            return key_of(step.pod) not in _queued_keys(self.state)
        if isinstance(step, queue.Update):
            # For a namesake of a parked pod, some versions make it an Add.
            parked = self.state["parked"]
            return step.pod in parked or key_of(step.pod) not in map(key_of, parked)
        if isinstance(step, queue.Pop):
            # Neither which of two blocked Pops is served, nor a tie that a dropped copy won, shows.
            active = self.state["active"]
            copy = len(active) > 1 and any(pod in self.state["in_flight"] for pod in active)
            return not self.state["waiting"] and not copy
        if isinstance(step, queue.Fail):
            # Beside a blocked Pop, a rejection is the race of kubernetes#139186.
            return step.pod in self._out and not self.state["waiting"]
        if isinstance(step, queue.Gate):
            return step.pod not in self._gates  # two plugins would be asked in map order
        if isinstance(step, Advance):
            return not self._flush_races_sweep(step.by)
        return True

    def _flush_races_sweep(self, by: int) -> bool:
        """When both timers fire at once, their order shows to a blocked Pop and to a gate."""
        in_step = self.given.start == 0 or not self.given.features.SchedulerPopFromBackoffQ
        sweep = self._until(SWEEP_PERIOD, self.given.start)
        flush_then = self.state["backoff"] and sweep <= min(by, self.given.max_backoff + 1000)
        return bool(in_step and flush_then and (self.state["waiting"] or self._gates))

    def _reached(self, step: Step, reply: Reply) -> Iterator[str]:
        before, after = self.state, reply["state"]
        popped = reply.get("result", {}).get("pod")
        if isinstance(step, queue.Fail):
            self._out.remove(step.pod)
            if (
                step.rejectors
                and step.pod in before["in_flight"]
                and step.pod not in after["parked"]
            ):
                yield "event in flight"
        elif isinstance(step, queue.Gate):
            self._gates[step.pod] = step.by
        elif isinstance(step, queue.Ungate) and self._gates.get(step.pod) == step.by:
            del self._gates[step.pod]
        elif isinstance(step, queue.Add):
            if any(key_of(pod) == key_of(step.pod) and pod != step.pod for pod in before["held"]):
                yield "same-name replacement"
        elif isinstance(step, Advance):
            if before["backoff"] and (self.now + step.by) % 1000 in (0, 999):
                yield "window edge"
            if len(after["parked"]) < len(before["parked"]):
                yield "sweep"
        self._closed |= isinstance(step, queue.Close)
        self._out += [pod for pod in after["held"] if pod not in self._out]
        if after["refusals"] != before["refusals"]:
            yield "gate refusal"
        if popped in before["backoff"]:
            yield "early pop"
        if after["waiting"] < before["waiting"] and not self._closed:
            yield "blocked pop served"
