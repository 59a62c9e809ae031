"""What can happen to the pods and nodes that a scheduler watches."""

from collections.abc import Iterable, Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from vcspec.base import ObjectStep, Story
from vcspec.base.values import Labels, Name, Priority, key_of

Cpu = Annotated[int, Field(ge=1, le=1000)]


class _SchedulerStep(ObjectStep):
    removes: ClassVar[bool] = False

    def problems(self, story: Story) -> Iterator[str]:
        (name,) = self.mentions()
        if self.creates:
            holder = story.holders.get(key_of(name))
            if holder and holder not in story.ended:
                yield f"'{holder}' still has that name"
            story.holders[key_of(name)] = name
        elif name in story.ended and not self.ahead:
            yield f"'{name}' was removed"
        if self.removes:
            story.ended.add(name)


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


class SubmitPod(_PodStep):
    """Creates a pod for the scheduler under test. It preempts nothing."""

    creates = "pod"

    cpu: Cpu = 1
    priority: Priority = 0

    urgency: str | None = None
    """The annotation `volcano.sh/scheduling-priority`; null for none."""

    gated: bool = False
    """Whether it has a scheduling gate."""

    def needs(self) -> Iterable[str]:
        return [self.verb] + ["priorities"] * bool(self.priority)


class EditPod(_PodStep):
    """Updates a pod."""

    labels: Labels | None = None

    ungate: bool = False
    """Remove its scheduling gate."""


class FinishPod(_PodStep):
    """Writes the final phase of a bound pod, as its kubelet would. It does nothing to any other."""

    phase: Literal["Succeeded", "Failed"] = "Succeeded"


class RemovePod(_PodStep):
    """Deletes a pod, with no grace period."""

    removes = True

    marked: bool = False
    """The watch shows it with a deletion timestamp before it shows it gone, as a real API server's
    does. Without this, the first is left out wherever vcspec stands before the scheduler."""

    def needs(self) -> Iterable[str]:
        return [self.verb] + ["marked-deletes"] * self.marked


class NameRejector(_PodStep):
    """Has a plugin named as the rejector whenever this pod fits nowhere, even if the scheduler
    itself names none. It shows what else would have to be mended for pods to park."""

    level = "call"
    ahead = True
