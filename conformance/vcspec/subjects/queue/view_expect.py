"""What a case may expect of a queue's view."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

from pydantic import model_validator

from vcspec.base import Arguments, Exactly, Expect, Mismatch, compare
from vcspec.base.values import Count, Labels, Name, Plugin
from vcspec.subjects.queue.view import PLACES, Place, QueueView
from vcspec.validation import Omittable, Strict


class Details(Strict):
    attempts: Omittable[Count] = None
    rejections: Omittable[Count] = None
    errors: Omittable[Count] = None
    rejectors: Omittable[list[Plugin]] = None
    pending: Omittable[list[Plugin]] = None
    gated_by: Plugin | None = None
    """Null if it is not gated."""
    labels: Omittable[Labels] = None
    urgency: str | None = None
    """Null if it has none."""


class ViewExpect(Expect):
    active: Exactly = []
    """Exactly the pods in activeQ. A pod named in any place must be in no place that omits it."""
    backoff: Exactly = []
    """Exactly the pods in backoffQ."""
    parked: Exactly = []
    """Exactly the pods in unschedulablePods."""
    in_flight: Exactly = []
    """Exactly the pods in flight."""
    absent: list[Name] = []
    """Pods that are in none of the four places."""
    pods: dict[Name, Details] = {}
    """What GetPod tells: any of `attempts`, `rejections`, `errors`, `rejectors`, `pending`,
    `gated_by`, `labels` and `urgency`."""

    @model_validator(mode="after")
    def _pods_can_be_so(self) -> Self:
        if not all(details.model_fields_set for details in self.pods.values()):
            raise ValueError("a pod in 'pods' with no details checks nothing")
        # Two places at once are no contradiction: a defect does that, and findings say so.
        for key in (*PLACES, "pods"):
            self._refuse_both(key, "absent")
        self._refuse_unqueued("pods", self.pods)
        return self

    def _refuse_unqueued(self, key: str, pods: Iterable[str]) -> None:
        """For a key that names only queued pods."""
        all_listed = self.model_fields_set >= {"active", "backoff", "parked"}
        unplaced = {*pods} - {*self.active, *self.backoff, *self.parked}
        if unqueued := unplaced if all_listed else unplaced & {*self.absent, *self.in_flight}:
            raise ValueError(
                f"'{min(unqueued)}' is in '{key}', so it is queued, but the other keys have it in "
                "none of 'active', 'backoff' and 'parked'"
            )

    def _places(self, view: QueueView) -> Iterator[Mismatch]:
        listed = [place for place in PLACES if place in self.model_fields_set]
        named = dict.fromkeys(
            [*self.absent, *(p for place in listed for p in getattr(self, place))]
        )
        expected = _where((place, getattr(self, place)) for place in listed)
        unwanted = _where((place, view[place]) for place in listed)
        actual = _where((place, view[place]) for place in PLACES) if named or unwanted else {}
        for pod in {**named, **unwanted}:
            wanted = expected.get(pod, "nowhere") if pod in named else f"not {unwanted[pod]}"
            if wanted != (found := actual.get(pod, "nowhere")):
                yield Mismatch(f"{pod} {wanted}", f"{pod} {found}")

    def _details(self, view: QueueView) -> Iterator[Mismatch]:
        for name, details in self.pods.items():
            for field, value in details.model_dump(exclude_unset=True).items():
                found = dict(view["pods"].get(name, {})).get(field, "not queued")
                yield from compare(f"{field} of {name}", value, found)

    @classmethod
    def symptom(cls, parts: list[str]) -> str:
        return "places" if PLACES.keys() & parts else parts[0]

    @classmethod
    def telling(
        cls, parts: list[str], expected: QueueView, found: QueueView, known: set[str]
    ) -> Arguments:
        if not PLACES.keys() & parts:
            return super().telling(parts, expected, found, known)
        # The rest follows from the places, and would only bury them.
        placed = {pod for place in PLACES for pod in expected[place]}
        moved = {p for place in PLACES for p in {*expected[place]} ^ {*found[place]}}
        absent = sorted(moved & known - placed)
        wanted: Arguments = {p: expected[p] for p in PLACES if expected[p] or p in parts}
        return wanted | ({"absent": absent} if absent else {})

    @classmethod
    def _tell(cls, arguments: Arguments, part: str, name: str, ours: Any, theirs: Any) -> None:
        if part != "pods":
            super()._tell(arguments, part, name, ours, theirs)
        elif ours:
            changed = {k: v for k, v in ours.items() if not theirs or theirs[k] != v}
            arguments.setdefault(part, {})[name] = changed


def _where(places: Iterable[tuple[Place, list[str]]]) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for place, pods in places:
        for pod in pods:
            found.setdefault(pod, []).append(PLACES[place])
    return {pod: " and ".join(words) for pod, words in found.items()}
