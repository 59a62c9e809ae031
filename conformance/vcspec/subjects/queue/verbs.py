"""The calls of the scheduling queue."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter, model_validator

from vcspec.base import Mismatch, ObjectStep, Reply, Step, Story, compare
from vcspec.base.values import Count, EventName, Labels, Name, Plugin, Priority
from vcspec.errors import suggestion
from vcspec.subjects.queue.state import FailResult, PatchResult, PopResult
from vcspec.validation import Omittable


class _QueueStep(Step):
    level = "call"


class _PodStep(_QueueStep, ObjectStep):
    shorthand = "pod"

    pod: Name


class _Arrival(_PodStep):
    """The pod need not have been there before."""

    def introduces(self) -> Iterable[str]:
        return [self.pod]


class Add(_Arrival):
    """Add: a new pod."""

    offered_by = {"has_hints": "unhinted-pods"}

    priority: Priority = 0

    urgency: str | None = None
    """The annotation `volcano.sh/scheduling-priority`; null for none."""

    labels: Labels = {}

    affinity: Labels = {}
    """The labels of a pod in its namespace that it has a required affinity to."""

    has_hints: bool = True
    """False gives it a scheduler name for which the queue has gates, and no hint map."""


class Update(_Arrival):
    """Update: changes what is given and keeps the rest. With nothing given, only the status,
    finalizers, resource version, generation and managed fields change. A pod that was never added
    starts from the defaults of `add`."""

    offered_by = dict.fromkeys(("scaled_down", "claimed"), "resource-updates")

    labels: Omittable[Labels] = None

    tolerations: Omittable[Annotated[int, Field(ge=0, le=100)]] = None
    """How many it has."""

    urgency: Omittable[str] = None

    scaled_down: bool = False
    """It asks for less CPU than it was added with, from now on."""

    claimed: bool = False
    """Its status has a generated resource claim, from now on."""


class UpdateWithoutOld(_Arrival):
    """Update, with the pod as it is and no old one."""


class Delete(_PodStep):
    """Delete."""


class Activate(_PodStep):
    """Activate."""

    offered_by = {"also": "activate-several"}

    also: list[Name] = []
    """More pods, in the same call."""

    def mentions(self) -> Iterable[str]:
        return [self.pod, *self.also]


class Pop(_QueueStep):
    """Pop. One that blocks stays blocked, and takes the next pod that can be had: see `held`."""

    shorthand = "pod"
    expectations = frozenset({"pod", "any_of", "outcome", "attempts", "rejectors", "labels"})
    result = TypeAdapter(PopResult)

    pod: Omittable[Name] = None
    """The pod that must come out."""

    any_of: Omittable[list[Name]] = None
    """The pods of which any may come out."""

    outcome: Literal["pod", "blocked", "closed"] = "pod"
    attempts: Omittable[Count] = None
    rejectors: Omittable[list[Plugin]] = None
    labels: Omittable[Labels] = None

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        if self.outcome != "pod" and self.model_fields_set != {"outcome"}:
            raise ValueError(f"a Pop that is {self.outcome} hands out no pod to describe")
        if self.pod and self.any_of is not None:
            raise ValueError("give pod or any_of, not both")
        if self.any_of == []:
            raise ValueError("no pod is any of none; for that, write 'outcome: blocked'")
        return self

    def mentions(self) -> Iterable[str]:
        return [self.pod] if self.pod else self.any_of or ()

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        if not self.asserts():
            return
        result, allowed = reply["result"], list(self.mentions())
        said = {"blocked": "Pop blocks", "closed": "Pop returns nothing"}
        if result["outcome"] != self.outcome or (allowed and result.get("pod") not in allowed):
            yield Mismatch(
                said.get(self.outcome, f"Pop returns {' or '.join(allowed) or 'a pod'}"),
                said.get(result["outcome"], f"Pop returns {result.get('pod')}"),
            )
            return
        for field in ("attempts", "rejectors", "labels"):
            if getattr(self, field) is not None:
                what = f"{field} of {result.get('pod')}"
                yield from compare(what, getattr(self, field), result.get(field))

    def expecting(self, result: dict[str, Any], in_full: bool) -> Step:
        if result["outcome"] != "pod":
            return Pop.model_construct(**result)
        details = {key: value for key, value in result.items() if key != "outcome"}
        return Pop.model_construct(**(details if in_full else {"pod": result.get("pod")}))


class Fail(_PodStep):
    """AddUnschedulableIfNotPresent, for a pod that was popped. The plugins named are added to those
    that Pop left on it; with none at all, the failure is an error."""

    expectations = frozenset({"outcome"})
    result = TypeAdapter(FailResult)

    rejectors: list[Plugin] = []

    pending: list[Plugin] = []
    """Plugins that answered Pending."""

    outcome: Literal["accepted", "refused", "not_popped", "any"] = "accepted"
    """With `any`, the pod is returned if a Pop has taken it, and nothing is checked."""

    def asserts(self) -> bool:
        return super().asserts() and self.outcome != "any"

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        if self.outcome != "any":
            yield from compare(f"return of {self.pod}", self.outcome, reply["result"]["outcome"])

    def expecting(self, result: dict[str, Any], in_full: bool) -> Step:
        return self if result["outcome"] == self.outcome else super().expecting(result, in_full)


class Done(_PodStep):
    """Done."""


class ClearRejectors(_PodStep):
    """The caller clears a popped pod's rejectors, as kube-scheduler does from 1.36 on."""

    comes_with = ("fail",)


class Event(_QueueStep):
    """MoveAllToActiveOrBackoffQueue."""

    shorthand = "event"
    offered_by = {"about_node": "node-events"}

    event: EventName
    """`Resource/Action`, as in `Node/Add`, or the wildcard `*/*`."""

    about: Omittable[Name] = None
    """The pod that the event's object concerns: for a wildcard, the pod that it names."""

    only: Omittable[list[Name]] = None
    """A preCheck that passes only these pods."""

    about_node: bool = False
    """The event's object is a node."""

    @model_validator(mode="after")
    def _one_object(self) -> Self:
        if self.about and self.about_node:
            raise ValueError("give about or about_node, not both")
        return self

    def mentions(self) -> Iterable[str]:
        return [*filter(None, [self.about]), *(self.only or ())]


class AssignedPod(_QueueStep):
    """AssignedPodAdded, or AssignedPodUpdated."""

    shorthand = "pod"

    pod: Name
    labels: Labels = {}
    action: Literal["Add", "UpdatePodLabel", "UpdatePodScaleDown"] = "Add"


class _GateStep(_PodStep):
    ahead = True

    by: Plugin = "Quota"

    def problems(self, story: Story) -> Iterator[str]:
        if self.by not in story.given.plugins:
            yield f"'{self.by}' is not in given.plugins{suggestion(self.by, story.given.plugins)}"


class Gate(_GateStep):
    """From now on, this PreEnqueue plugin refuses the pod. The queue is not told."""

    error: bool = False
    """Refuse with an Error status."""


class Ungate(_GateStep):
    """From now on, this PreEnqueue plugin admits the pod. The queue is not told."""

    comes_with = ("gate",)


class PatchStatus(_PodStep):
    """PatchPodStatus. It needs the feature SchedulerAsyncAPICalls."""

    def problems(self, story: Story) -> Iterator[str]:
        if not story.given.features.SchedulerAsyncAPICalls:
            yield "needs given.features.SchedulerAsyncAPICalls: true"


class RefusePatch(PatchStatus):
    """PatchPodStatus, which the API dispatcher does not take."""

    expectations = frozenset({"outcome"})
    result = TypeAdapter(PatchResult)

    answer: Literal["error", "skipped", "overwritten"] = "error"
    """The dispatcher's: an error of its own, ErrCallSkipped or ErrCallOverwritten."""

    outcome: Literal["error", "no_error"] = "error"

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        return compare(f"patch of {self.pod}", self.outcome, reply["result"]["outcome"])


class Close(_QueueStep):
    """Close."""

    def problems(self, story: Story) -> Iterator[str]:
        if self.verb in story.ended:
            yield "the queue is closed already"
        story.ended[self.verb] = story.elapsed
