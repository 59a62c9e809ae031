"""The verb that looks, and changes nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, Self

from pydantic import model_validator

from vcspec.cases.state import OFFERED_BY, Reply, State
from vcspec.cases.values import Count, Labels, Name, Plugin, Subject
from vcspec.cases.verbs.base import Mismatch, Step, compare
from vcspec.validation import Strict

PLACES = {
    "active": "in activeQ",
    "backoff": "in backoffQ",
    "parked": "in unschedulablePods",
    "in_flight": "in flight",
}
_EXACT = ("held", "waiting", "cycle", "queued", "patched", "skew_warnings")
_COUNTS = ("refusals", "reads", "deletes", "binds", "attempts")
_NAMELESS = ("waiting", "cycle", "gauges")


class Details(Strict):
    attempts: Count | None = None
    rejections: Count | None = None
    errors: Count | None = None
    rejectors: list[Plugin] | None = None
    pending: list[Plugin] | None = None
    gated_by: Plugin | None = None
    labels: Labels | None = None
    urgency: str | None = None


class Gauges(Strict):
    active: Count = 0
    backoff: Count = 0
    unschedulable: Count = 0
    gated: Count = 0


class DeleteOptions(Strict):
    uid: Name | None
    propagation: str | None


class Expect(Step):
    """Checks the state. What it leaves out is not checked."""

    verb = "expect"
    subjects = ("queue", "collector", "scheduler")
    level = "cluster"
    keys: ClassVar[dict[Subject, frozenset[str]]] = {
        "queue": frozenset(
            {*PLACES, "absent", "pods", "held", "waiting", "cycle", "queued", "patched"}
            | {"refusals", "gauges"}
        ),
        "collector": frozenset(
            {"kept", "terminating", "gone", "reads", "deletes", "last_delete", "skew_warnings"}
        ),
        "scheduler": frozenset(
            {*PLACES, "absent", "pods", "bound", "unbound", "load", "conditions", "binds"}
            | {"attempts"}
        ),
    }

    active: list[Name] = []
    """Exactly the pods in activeQ. A pod named in any place must be in no place that omits it."""
    backoff: list[Name] = []
    """Exactly the pods in backoffQ."""
    parked: list[Name] = []
    """Exactly the pods in unschedulablePods."""
    in_flight: list[Name] = []
    """Exactly the pods in flight."""
    absent: list[Name] = []
    """Pods that are in none of the four places."""
    pods: dict[Name, Details] = {}
    """What GetPod tells: any of `attempts`, `rejections`, `errors`, `rejectors`, `pending`,
    `gated_by`, `labels` and `urgency`."""
    held: list[Name] = []
    """Queue: exactly the pods that a Pop handed out, and that are neither done nor failed."""
    waiting: Count = 0
    """Queue: how many Pops are blocked."""
    cycle: Count = 0
    """Queue: SchedulingCycle."""
    queued: list[Name] = []
    """Queue: exactly what PendingPods lists."""
    patched: list[Name] = []
    """Queue: exactly the status patches dispatched so far."""
    refusals: dict[Name, Count] = {}
    """Queue: how often PreEnqueue has refused each pod."""
    gauges: Gauges = Gauges()
    """Queue: the gauges `active`, `backoff`, `unschedulable` and `gated`; one left out is 0."""

    kept: list[Name] = []
    """Collector: Jobs and dependants that exist, and are not being deleted."""
    terminating: list[Name] = []
    """Collector: those that have a deletion timestamp."""
    gone: list[Name] = []
    """Collector: those that no longer exist."""
    reads: dict[Name, Count] = {}
    """Collector: how often it has read each Job name from the API."""
    deletes: dict[Name, Count] = {}
    """Collector: how often it has asked to delete each Job name."""
    last_delete: dict[Name, DeleteOptions] = {}
    """Collector: the `uid` precondition and the `propagation` of its last delete of each name."""
    skew_warnings: list[Name] = []
    """Collector: exactly the Jobs it has warned about as finished in the future. Model only."""

    bound: list[Name] = []
    """Scheduler: pods that have a node."""
    unbound: list[Name] = []
    """Scheduler: pods that exist, and have none."""
    load: dict[Name, Count] = {}
    """Scheduler: how many pods are bound to each node."""
    conditions: dict[Name, str | None] = {}
    """Scheduler: the reason why each pod's PodScheduled condition is False, or null."""
    binds: dict[Name, Count] = {}
    """Scheduler: bind requests for each pod, refused ones included."""
    attempts: dict[Name, Count] = {}
    """Scheduler: scheduling attempts for each pod."""

    @model_validator(mode="after")
    def _checks_something(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("expects nothing")
        for key in sorted(self.model_fields_set - {*PLACES, *_EXACT}):
            if not getattr(self, key):
                raise ValueError(f"an empty '{key}' checks nothing")
        if not all(details.model_fields_set for details in self.pods.values()):
            raise ValueError("a pod in 'pods' with no details checks nothing")
        return self

    def needs(self, subject: Subject) -> Iterable[str]:
        keys = {"active" if key == "absent" else key for key in self.model_fields_set}
        return [offer for key, offer in OFFERED_BY[subject].items() if key in keys]

    def mentions(self) -> Iterable[str]:
        return [
            n for key in sorted(self.model_fields_set - {*_NAMELESS}) for n in getattr(self, key)
        ]

    def asserts(self) -> bool:
        return True

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        state, given = reply["state"], self.model_fields_set
        yield from self._places(state)
        yield from self._objects(state)
        yield from self._bindings(state)
        for key in _EXACT:
            if key in given:
                yield from compare(key, getattr(self, key), state[key])
        for key in _COUNTS:
            for name, count in getattr(self, key).items():
                yield from compare(f"{key} of {name}", count, state[key].get(name, 0))
        for name, details in self.pods.items():
            for field, value in details.model_dump(exclude_unset=True).items():
                found = state["pods"].get(name, {}).get(field, "not queued")
                yield from compare(f"{field} of {name}", value, found)
        if "gauges" in given:
            yield from compare("gauges", self.gauges.model_dump(), state["gauges"])

    def _places(self, state: State) -> Iterator[Mismatch]:
        listed = [place for place in PLACES if place in self.model_fields_set]
        named = [*self.absent, *(pod for place in listed for pod in getattr(self, place))]
        for pod in dict.fromkeys([*named, *(pod for place in listed for pod in state[place])]):
            wanted = _where(pod, {place: getattr(self, place) for place in PLACES})
            found = _where(pod, state)
            if pod not in named:
                wanted = "not " + _where(pod, {p: state[p] if p in listed else () for p in PLACES})
            if wanted != found:
                yield Mismatch(f"{pod} {wanted}", f"{pod} {found}")

    def _objects(self, state: State) -> Iterator[Mismatch]:
        for wanted in ("kept", "terminating", "gone"):
            for name in getattr(self, wanted):
                if (found := state["objects"].get(name, "gone")) != wanted:
                    yield Mismatch(f"{name} {wanted}", f"{name} {found}")
        for name, options in self.last_delete.items():
            found = state["last_delete"].get(name)
            yield from compare(f"delete of {name}", options.model_dump(), found)

    def _bindings(self, state: State) -> Iterator[Mismatch]:
        for wanted in ("bound", "unbound"):
            for pod in getattr(self, wanted):
                nodes = state["nodes"]
                found = "gone" if pod not in nodes else "bound" if nodes[pod] else "unbound"
                if found != wanted:
                    yield Mismatch(f"{pod} {wanted}", f"{pod} {found}")
        for node, count in self.load.items():
            yield from compare(f"pods on {node}", count, Counter(state["nodes"].values())[node])
        for pod, reason in self.conditions.items():
            yield from compare(f"condition of {pod}", reason, state["conditions"].get(pod))


def _where(pod: str, places: dict[str, Any]) -> str:
    found = [words for place, words in PLACES.items() for name in places[place] if name == pod]
    return " and ".join(found) or "nowhere"
