"""What can happen to the pods and nodes that a scheduler watches."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from pydantic import Field

from vcspec.cases.values import Labels, Name, Priority, Subject
from vcspec.cases.verbs.base import Level, Step

Cpu = Annotated[int, Field(ge=1, le=1000)]


class _SchedulerStep(Step):
    subjects = ("scheduler",)
    level: ClassVar[Level] = "cluster"


class _NodeStep(_SchedulerStep):
    shorthand = "node"

    node: Name

    def mentions(self) -> Iterable[str]:
        return [self.node]


class _PodStep(_SchedulerStep):
    shorthand = "pod"

    pod: Name

    def mentions(self) -> Iterable[str]:
        return [self.pod]


class AddNode(_NodeStep):
    """Adds a ready node that only this case's pods may use."""

    verb = "add_node"

    cpu: Cpu = 1

    def introduces(self) -> Iterable[str]:
        return [self.node]


class RemoveNode(_NodeStep):
    """Deletes a node."""

    verb = "remove_node"


class SubmitPod(_PodStep):
    """Creates a pod for the scheduler under test. It preempts nothing."""

    verb = "submit_pod"

    cpu: Cpu = 1
    priority: Priority = 0

    urgency: str | None = None
    """The annotation `volcano.sh/scheduling-priority`."""

    gated: bool = False
    """Whether it has a scheduling gate."""

    def introduces(self) -> Iterable[str]:
        return [self.pod]

    def needs(self, subject: Subject) -> Iterable[str]:
        return [self.verb] + ["priorities"] * bool(self.priority)


class EditPod(_PodStep):
    """Updates a pod."""

    verb = "edit_pod"

    labels: Labels | None = None

    ungate: bool = False
    """Remove its scheduling gate."""


class RemovePod(_PodStep):
    """Deletes a pod, with no grace period."""

    verb = "remove_pod"


class NameRejector(_PodStep):
    """Has a plugin named as the rejector whenever this pod fits nowhere, even if the scheduler
    itself names none. It shows what else would have to be mended for pods to park."""

    verb = "name_rejector"
    level = "call"
