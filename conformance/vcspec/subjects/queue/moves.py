"""Generated steps for the queue."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from vcspec.base import Draw, Given, Moves, Reply, Size, Step
from vcspec.base.values import key_of
from vcspec.base.verbs import HOUR, Advance
from vcspec.subjects.queue import verbs
from vcspec.subjects.queue.state import QueueState
from vcspec.subjects.queue.view import PLACES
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
    "Pod/UpdatePodScaleDown",
    "Pod/*",
    "AssignedPod/Add",
    "AssignedPod/Update",
)
URGENCIES = ("100", "-1", "+7", str(2**32), "high", "1.5", str(2**63))
LABELS: tuple[dict[str, str], ...] = ({}, {"app": "db"}, {"app": "web"})
MOST_WAITING = 3


class QueueMoves(Moves[QueueState]):
    turns = 9  # it has by far the most states to reach
    needs = frozenset({"add", "pop", "long-waits"})
    weights = {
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
    variants = (
        *[Size(3)] * 30,
        *[Size(2, wait=3 * HOUR)] * 6,
        *[Size(24)] * 10,
        *[Size(150), Size(lap="event (?=fail)", laps=300)] * 2,
        Size(lap=r"(pop fail (activate|event) )(?=\1)", laps=1100),
        Size(1100, lap="^add "),
    )
    foresees_variants = True

    def __init__(self, given: Given, state: QueueState) -> None:
        super().__init__(given, state)
        self._latest: dict[str, str] = {}
        self._gates: dict[str, str] = {}
        self._affinities: dict[str, dict[str, str]] = {}  # the API server lets none change
        self._out: list[str] = []  # popped and not failed, Done or not
        self._entries = defaultdict[str, Counter[str]](Counter)  # of each pod, by its key
        self._copied: set[str] = set()  # both in flight and in activeQ
        self._closed = self._in_two_places = False

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        fields: dict[str, Any] = {"start": draw.pick((0, 0, 1, 400, 999))}
        fields["features"] = features = {}
        if draw.one_in(4) and "early-pop-off" in offers:
            features["SchedulerPopFromBackoffQ"] = False
        if draw.one_in(4) and "hints-off" in offers:
            features["SchedulerQueueingHints"] = False
        if draw.one_in(4):
            features["SchedulerAsyncAPICalls"] = True
        if draw.one_in(3):
            fields["initial_backoff"] = draw.pick((0, 300, 1000, 1500, 4000))
            fields["max_backoff"] = draw.pick((0, 1000, 2500, 10_000))
        if draw.one_in(2):
            fields["max_parked"] = draw.pick((0, 5000, 30_000))
        if not draw.one_in(4):
            answers = ("queue", "queue", "queue", "skip", "error", "match")
            fields["plugins"] = {
                plugin: {draw.pick(REGISTRATIONS): draw.pick(answers) for _ in range(3)}
                for plugin in PLUGINS
            }
        return Given(**fields)

    def _any(self, draw: Draw) -> list[str]:
        """One pod as the informer has it, if there is any."""
        return [draw.pick(list(self._latest.values()))] if self._latest else []

    def add(self, draw: Draw, name: str | None = None) -> Iterator[Step]:
        name = name or draw.pick(NAMES)
        if self._entries[key_of(name)].total():
            return
        latest = self._latest.get(name)
        if latest in self.state["held"] and not draw.one_in(4):
            return
        self._latest[name] = pod = latest if latest and draw.one_in(2) else self._fresh(name)
        if draw.one_in(8):
            yield verbs.Gate(pod=pod)
        if draw.one_in(12):
            plain = self.given.features.SchedulerQueueingHints and not draw.one_in(16)
            verb = verbs.Update if plain or draw.one_in(2) else verbs.UpdateWithoutOld
            yield verb(pod=pod)
            return
        extras: dict[str, Any] = {"priority": draw.pick((0, 0, 0, 5, -5))}
        extras["urgency"] = draw.pick((None, None, None, *URGENCIES))
        extras["affinity"] = self._affinities.get(pod, draw.pick(LABELS))
        extras = {key: value for key, value in extras.items() if value}
        yield verbs.Add(pod=pod, **extras, **{"has_hints": False} if draw.one_in(16) else {})

    def pop(self, draw: Draw) -> Iterator[Step]:
        if self.state["active"] or self.state["backoff"] or draw.one_in(6):
            yield verbs.Pop()

    def fail(self, draw: Draw) -> Iterator[Step]:
        if not self._out:
            return
        pod, plugins = draw.pick(self._out), list(self.given.plugins)
        if draw.one_in(3):
            yield verbs.ClearRejectors(pod=pod)
        named: dict[str, Any] = {}
        if not draw.one_in(3):
            named["rejectors"] = draw.some(plugins, 4) or [draw.pick(plugins)]
        if draw.one_in(4):
            named["pending"] = [draw.pick(plugins)]
        yield verbs.Fail(pod=pod, **named)

    def retry(self, draw: Draw) -> Iterator[Step]:
        """A run of failures, which single steps seldom add up to."""
        for pod in self._any(draw):
            for _ in range(draw.pick((1, 2, 3, 5))):
                yield from (verbs.Activate(pod=pod), verbs.Pop())
                yield verbs.Fail(pod=pod, rejectors=draw.some(["Fit"], 4))

    def wait(self, draw: Draw) -> Iterator[Step]:
        edge, sweep = self._until(1000), self._until(SWEEP_PERIOD, self.given.start)
        near = (1, 300, 1000, edge - 1, edge, edge, edge + 999, edge + 1000, 2000, 4000, 10_000)
        far = (sweep - 1, sweep, sweep + SWEEP_PERIOD, sweep + 270_000, sweep + 300_000)
        yield Advance(by=draw.pick(far if self.state["parked"] and draw.one_in(3) else near) or 1)

    def event(self, draw: Draw) -> Iterator[Step]:
        extras: dict[str, Any] = {}
        for pod in self._any(draw) if draw.one_in(3) else ():
            extras["about"] = pod
        if not extras and draw.one_in(8):
            extras["about_node"] = True
        if draw.one_in(5):
            extras["only"] = self._any(draw)
        yield verbs.Event(event=draw.pick(EVENTS), **extras)

    def update(self, draw: Draw) -> Iterator[Step]:
        changes: dict[str, Any] = {
            "labels": draw.pick(LABELS),
            "tolerations": draw.pick((0, 1, 2)),
            "urgency": draw.pick(URGENCIES),
            draw.pick(("scaled_down", "claimed")): draw.one_in(2),
        }
        for pod in self._any(draw):
            yield verbs.Update(pod=pod, **{key: changes[key] for key in draw.some(list(changes))})

    def gate(self, draw: Draw) -> Iterator[Step]:
        if self._gates and draw.one_in(2):
            pod = draw.pick(list(self._gates))
            yield verbs.Ungate(pod=pod, by=self._gates[pod])
        for pod in self._any(draw) if draw.one_in(2) else ():
            yield verbs.Gate(pod=pod, by=draw.pick(list(self.given.plugins)), error=draw.one_in(4))

    def activate(self, draw: Draw) -> Iterator[Step]:
        for pod in self._any(draw):
            also = draw.some([other for other in self._latest.values() if other != pod], 4)
            yield verbs.Activate(pod=pod, also=also) if also else verbs.Activate(pod=pod)

    def done(self, draw: Draw) -> Iterator[Step]:
        if self._out:
            yield verbs.Done(pod=draw.pick(self._out))

    def delete(self, draw: Draw) -> Iterator[Step]:
        return (verbs.Delete(pod=pod) for pod in self._any(draw))

    def replace(self, draw: Draw) -> Iterator[Step]:
        if draw.one_in(3):  # an informer that missed the delete reports an update
            for name in (pod.partition("#")[0] for pod in self.state["active"][:1]):
                self._latest[name] = self._fresh(name)
                yield verbs.Update(pod=self._latest[name])
            return
        for pod in self.state["held"][:1]:
            name = pod.partition("#")[0]
            yield verbs.Delete(pod=self._latest.pop(name, pod))
            yield from self.add(draw, name)

    def assigned_pod(self, draw: Draw) -> Iterator[Step]:
        yield verbs.AssignedPod(
            pod=draw.pick(("placed", "placed", "other/placed")),
            labels=draw.pick(LABELS),
            action=draw.pick(("Add", "Add", "UpdatePodLabel", "UpdatePodScaleDown")),
        )

    def patch_status(self, draw: Draw) -> Iterator[Step]:
        for pod in self._any(draw) if self.given.features.SchedulerAsyncAPICalls else ():
            yield verbs.PatchStatus(pod=pod)
            if draw.one_in(2):
                yield verbs.RefusePatch(
                    pod=pod, answer=draw.pick(("error", "skipped", "overwritten"))
                )

    def close(self, draw: Draw) -> Iterator[Step]:
        if draw.one_in(2 if self.state["waiting"] else 6):
            yield verbs.Close()

    def allows(self, step: Step) -> bool:
        if isinstance(step, verbs.Pop):
            return self.state["waiting"] < MOST_WAITING
        if isinstance(step, verbs.Fail):
            # Beside a blocked Pop, a return is the race of kubernetes#139186.
            return step.pod in self._out and not self.state["waiting"]
        return not (isinstance(step, verbs.Close) and self._closed)

    def foresees(self, step: Step) -> bool:
        if self._in_two_places:
            return False  # a defect did that, and anything may follow
        if isinstance(step, verbs.Add) and self._changes_affinity(step):
            return False
        if isinstance(step, verbs.Add | verbs.UpdateWithoutOld):
            return not self._entries[key_of(step.pod)].total()
        if isinstance(step, verbs.Update):
            # For a namesake of a parked pod, some versions make it an Add.
            namesakes = self._entries[key_of(step.pod)].keys() - {step.pod}
            return not any(pod in self.state["parked"] for pod in namesakes)
        if isinstance(step, verbs.Pop):
            # Neither which of two blocked Pops is served, nor a tie that a dropped copy won, shows.
            return not (self.state["waiting"] or (self._copied and len(self.state["active"]) > 1))
        if isinstance(step, verbs.Gate):
            return step.pod not in self._gates  # two plugins would be asked in map order
        if isinstance(step, Advance):
            return not self._flush_races_sweep(step.by)
        return True

    def _changes_affinity(self, step: verbs.Add) -> bool:
        return self._affinities.get(step.pod, step.affinity) != step.affinity

    def _flush_races_sweep(self, by: int) -> bool:
        """When both timers fire at once, their order shows to a blocked Pop and to a gate."""
        in_step = self.given.start == 0 or not self.given.features.SchedulerPopFromBackoffQ
        sweep = self._until(SWEEP_PERIOD, self.given.start)
        flush_then = self.state["backoff"] and sweep <= min(by, self.given.max_backoff + 1000)
        return bool(in_step and flush_then and (self.state["waiting"] or self._gates))

    def follow(self, step: Step, reply: Reply[QueueState]) -> None:
        super().follow(step, reply)
        if isinstance(step, verbs.Fail):
            self._out.remove(step.pod)
        elif isinstance(step, verbs.Gate):
            self._gates[step.pod] = step.by
        elif isinstance(step, verbs.Ungate) and self._gates.get(step.pod) == step.by:
            del self._gates[step.pod]
        elif isinstance(step, verbs.Update | verbs.UpdateWithoutOld):
            self._affinities.setdefault(step.pod, {})
        elif isinstance(step, verbs.Add):
            self._affinities[step.pod] = step.affinity
        self._closed |= isinstance(step, verbs.Close)
        for moment in self.history[-1:]:  # which tells what changed, however many pods there are
            taken = (pod for pod in moment.changed("held") if pod in moment.state["held"])
            self._out += [pod for pod in taken if pod not in self._out]
            for pod in (moved := moment.changed(*PLACES)):
                active, backoff, parked, flying = (moment.state[p].get(pod, 0) for p in PLACES)
                self._entries[key_of(pod)][pod] = active + backoff + parked
                (self._copied.add if active and flying else self._copied.discard)(pod)
            self._in_two_places |= any(self._entries[key_of(pod)].total() > 1 for pod in moved)
