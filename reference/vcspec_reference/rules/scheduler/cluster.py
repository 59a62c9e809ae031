"""What a history shows of pods and nodes."""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import GROWTH, Outages, name_of

BOUND_WITHIN = 60 * SECOND
RETRY_WITHIN = 600 * SECOND
LIVE_WITHIN = 2 * SECOND  # in place of both: a first backoff, and its flush
RELISTED_WITHIN = 60 * SECOND  # the longest that client-go waits before it lists again


@dataclass(slots=True)
class Pod:
    """A pod that exists."""

    uid: str
    cpu: int
    priority: int
    urgency: str | None
    gated: bool
    submitted: int
    node: str | None = None
    foreign: bool = False


class Cluster:
    def __init__(self, history: History) -> None:
        self.history = history
        self.outages = Outages(history.given["running"])
        self.pods: dict[str, Pod] = {}
        self.waiting: dict[str, Pod] = {}  # ours, with neither a node nor a gate
        self.just_bound: list[Pod] = []
        self.free: dict[str, int] = {}  # on each node that there has been
        self._sizes: dict[str, int] = {}
        self._former_sizes: dict[str, list[tuple[int, int]]] = {}  # each with when it ended
        self.removed: dict[str, int] = {}  # when each node went, for all that a scheduler can know
        self.troubled: set[str] = set()  # the names for which a call was ever broken
        self.quiet_since = 0
        self._owed: list[tuple[Pod, int]] | None = None  # in this quiet, the most urgent last
        self._denied: set[str] = set()  # the names that the scheduler was told are gone
        self._leaving: list[tuple[int, str]] = []  # a heap of the removed pods, by when each goes
        self._taken = 0

    def catch_up(self) -> Iterator[Moment]:
        """Each moment that is new, once it has been taken in."""
        for moment in self.history[self._taken :]:
            self._taken += 1
            self._write(moment)
            freed = self._note_departures(moment.time)
            self._note_binds(moment)
            if moment.verb != "advance" or self.just_bound or freed:
                self.quiet_since, self._owed = moment.time, None
            yield moment

    def most_room(self) -> int:
        return max((cpu for node, cpu in self.free.items() if node not in self.removed), default=0)

    def owed(self) -> Iterator[tuple[Pod, int]]:
        """Each pod that fits, and by when it must be bound if nothing else happens."""
        if self.outages.running and not self.outages.broken:
            room = self.most_room()
            for pod in self.waiting.values():
                if pod.cpu <= room and name_of(pod.uid) not in self._denied:
                    least = RETRY_WITHIN if name_of(pod.uid) in self.troubled else BOUND_WITHIN
                    least = LIVE_WITHIN if self.history.lags else least
                    patience = max(least, GROWTH * (self.quiet_since - pod.submitted))
                    yield pod, self.quiet_since + patience + self.history.late

    def overdue(self, moment: Moment) -> Iterator[Pod]:
        """The pods that fit, and are still unbound after a long quiet. Each is given once."""
        if moment.time - self.quiet_since >= (LIVE_WITHIN if self.history.lags else BOUND_WITHIN):
            if self._owed is None:
                self._owed = sorted(self.owed(), key=lambda owed: -owed[1])
            while self._owed and self._owed[-1][1] <= moment.time:
                yield self._owed.pop()[0]

    def has_settled(self, moment: Moment) -> bool:
        """Whether this step ends the time that a scheduler in good order gets to act."""
        due, outages = self.quiet_since + (self.history.late or 1), self.outages
        return moment.time >= due > moment.began and outages.running and not outages.broken

    def newest_waiting(self) -> Pod | None:
        return next(reversed(self.waiting.values()), None)

    def _write(self, moment: Moment) -> None:
        verb, arguments = moment.verb, moment.arguments
        self.outages.follow(moment.verb, moment.arguments)
        if verb in ("add_node", "edit_node"):
            self._resize(name_of(arguments["node"]), arguments["cpu"], moment.time)
        elif verb == "remove_node":
            unknown_for = RELISTED_WITHIN if arguments.get("missed") else 0
            self.removed[name_of(arguments["node"])] = moment.time + unknown_for
        elif verb in ("refuse", "stall"):
            self.troubled.add(name_of(arguments["of"]))
            if arguments["call"] == "lookup" or arguments.get("answer") == "not_found":
                self._denied.add(name_of(arguments["of"]))
        elif verb == "submit_pod":
            self._submit(moment)
        elif verb == "finish_pod" and (pod := self.pods.get(arguments["pod"])) and pod.node:
            self.free[pod.node] += pod.cpu
            pod.cpu = 0
        elif verb == "remove_pod" and (pod := self.pods.get(arguments["pod"])):
            grace = arguments.get("grace", 0) if pod.node and pod.cpu else 0
            heapq.heappush(self._leaving, (moment.time + grace, pod.uid))
        if verb in ("submit_pod", "edit_pod") and (pod := self.pods.get(arguments["pod"])):
            pod.gated &= not arguments.get("ungate")
            if not (pod.gated or pod.node or pod.foreign):
                self.waiting[pod.uid] = pod

    def _note_departures(self, time: int) -> bool:
        """Whether any pod went."""
        before = len(self.pods)
        while self._leaving and self._leaving[0][0] <= time:
            pod = self.pods.pop(heapq.heappop(self._leaving)[1])
            self.waiting.pop(pod.uid, None)
            if pod.node:
                self.free[pod.node] += pod.cpu
        return len(self.pods) < before

    def _submit(self, moment: Moment) -> None:
        arguments = moment.arguments
        fields = {key: arguments[key] for key in ("cpu", "priority", "urgency", "gated")}
        pod = self.pods[arguments["pod"]] = Pod(arguments["pod"], submitted=moment.time, **fields)
        pod.foreign = bool(arguments.get("foreign"))
        if node := arguments.get("node"):
            self._place(pod, name_of(node))

    def _place(self, pod: Pod, node: str) -> None:
        if node not in self.free:
            self.removed[node] = -self.history.late  # there never was such a node
        pod.node, self.free[node] = node, self.free.get(node, 0) - pod.cpu

    def _resize(self, node: str, cpu: int, time: int) -> None:
        before, self._sizes[node] = self._sizes.get(node, 0), cpu
        self._former_sizes.setdefault(node, []).append((before, time))
        self.free[node] = self.free.get(node, 0) + cpu - before
        self.removed.pop(node, None)

    def lost_since(self, node: str, time: int) -> int:
        """By how much the node was larger than it is, at most, after that time."""
        larger = (cpu for cpu, ended in self._former_sizes.get(node, ()) if ended > time)
        return max(0, max(larger, default=0) - self._sizes.get(node, 0))

    def _note_binds(self, moment: Moment) -> None:
        self.just_bound = []
        for uid in moment.changed("nodes"):
            pod, node = self.pods.get(uid), moment.state["nodes"].get(uid)
            if pod and node and not pod.node:
                self._place(pod, node)
                self.waiting.pop(uid, None)
                self.just_bound.append(pod)
