"""What can happen to the pods and nodes that a scheduler watches."""

import math
from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from vcspec.base import ObjectStep, Story
from vcspec.base.values import Duration, Labels, Name, Priority, key_of
from vcspec.validation import Omittable

Cpu = Annotated[int, Field(ge=1, le=1000)]


class _SchedulerStep(ObjectStep):
    removes: ClassVar[bool] = False

    def problems(self, story: Story) -> Iterator[str]:
        name, *_ = self.mentions()
        if self.creates:
            holder = story.holders.get(key_of(name))
            if holder and story.ended.get(holder, math.inf) > story.elapsed:
                yield f"'{holder}' still has that name"
            story.holders[key_of(name)] = name
        elif name in story.ended and not self.ahead:
            yield f"'{name}' was removed"
        if self.removes:
            story.ended[name] = story.elapsed + vars(self).get("grace", 0)


class _NodeStep(_SchedulerStep):
    shorthand = "node"
    kind = "node"

    node: Name


class _PodStep(_SchedulerStep):
    shorthand = "pod"

    pod: Name


class AddNode(_NodeStep):
    """Adds a ready node that only this case's pods may use. `box#2` is a new node named `box`."""

    creates = "node"

    cpu: Cpu = 1

    def needs(self) -> Iterable[str]:
        return [self.verb] + ["returning-nodes"] * ("#" in self.node)


class EditNode(_NodeStep):
    """Changes how much a node has. Its pods stay."""

    cpu: Cpu


class RemoveNode(_NodeStep):
    """Deletes a node. Its pods stay, bound to its name."""

    removes = True
    offered_by = {"missed": "missed-deletes"}

    missed: bool = False
    """The watch of nodes breaks instead of showing it. A Go client lists again within 2 s the
    first time, and later more slowly. Wait for that."""


class SubmitPod(_PodStep):
    """Creates a pod. It preempts nothing."""

    creates = "pod"
    ahead = True
    offered_by = {"foreign": "others-pods", "node": "others-pods", "priority": "priorities"}

    cpu: Cpu = 1
    priority: Priority = 0

    urgency: str | None = None
    """The annotation `volcano.sh/scheduling-priority`; null for none."""

    gated: bool = False
    """Whether it has a scheduling gate."""

    foreign: bool = False
    """It names a scheduler that does not run, and not the one under test."""

    node: Omittable[Name] = None
    """The node that it has from the start. It need not fit there, and the node may come later."""

    @model_validator(mode="after")
    def _is_gated_or_bound(self) -> Self:
        if self.gated and self.node:
            raise ValueError("a pod with a scheduling gate cannot have a node")
        return self

    def mentions(self) -> Iterable[str]:
        return [name for name, _ in self.kinds()]

    def kinds(self) -> Iterable[tuple[str, str | None]]:
        return [(self.pod, None), *([(self.node, "node")] if self.node else [])]


class EditPod(_PodStep):
    """Updates a pod."""

    labels: Omittable[Labels] = None

    ungate: bool = False
    """Remove its scheduling gate."""


class FinishPod(_PodStep):
    """Writes the final phase of a bound pod, as its kubelet would. It does nothing to any other."""

    phase: Literal["Succeeded", "Failed"] = "Succeeded"


class RemovePod(_PodStep):
    """Deletes a pod."""

    removes = True
    offered_by = {"marked": "marked-deletes", "missed": "missed-deletes"}
    offered_by["grace"] = "graceful-deletes"

    grace: Duration = 0
    """For so long it stays, as terminating. As in a cluster, a pod that has no node or has
    finished goes at once."""

    marked: bool = False
    """The watch shows it with a deletion timestamp before it shows it gone, as a real API server's
    does. Without this, the first is left out wherever vcspec stands before the scheduler."""

    missed: bool = False
    """The watch of pods breaks instead of showing it gone, as for `remove_node`."""


class NameRejector(_PodStep):
    """Has a plugin named as the rejector whenever this pod fits nowhere, even if the scheduler
    itself names none. It shows what else would have to be mended for pods to park."""

    level = "call"
    ahead = True
    offered_by = {"hinted": "hinted-rejectors"}

    hinted: bool = False
    """Also names the plugin that the scheduler's hints belong to, so that its events can be seen
    to wake the pod."""
