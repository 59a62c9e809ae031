"""Pods, what the queue remembers about each, and the order in which it hands them out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from vcspec_reference.ranked import Rank

_INT64 = range(-(2**63), 2**63)
_NO_LABELS: Mapping[str, str] = {}  # shared, since most pods have none


@dataclass(frozen=True, slots=True)
class Pod:
    """`uid` tells apart pods that share a namespace and a name."""

    uid: str
    name: str
    namespace: str = "default"
    priority: int = 0
    urgency: str | None = None  # the annotation volcano.sh/scheduling-priority
    labels: Mapping[str, str] = field(default_factory=lambda: _NO_LABELS)
    tolerations: int = 0
    affinity: Mapping[str, str] = field(default_factory=lambda: _NO_LABELS)  # of a pod to run near
    has_hints: bool = True  # the queue has a hint map for its scheduler name
    scaled_down: bool = False
    claimed: bool = False  # its status has a generated resource claim

    @property
    def key(self) -> str:
        """Queued pods are told apart by namespace and name. (QUEUE-IDENTITY)"""
        return f"{self.namespace}/{self.name}"


@dataclass(slots=True, eq=False)
class QueuedPod:
    pod: Pod
    queued_at: int
    attempts: int = 0
    cycle: int = 0  # the scheduling cycle of its last Pop
    rejections: int = 0
    errors: int = 0  # in a row
    rejectors: frozenset[str] = frozenset()
    pending: frozenset[str] = frozenset()  # rejectors that only wait for something
    gated_by: str | None = None
    swept_at: int = 0
    first_attempt: int | None = None  # when it first came into activeQ

    @property
    def all_rejectors(self) -> frozenset[str]:
        return self.rejectors | self.pending

    def clear_rejectors(self) -> None:
        """The pod is left with no rejector of either kind. (QUEUE-POP-REJECTORS)"""
        self.rejectors = self.pending = frozenset()


def urgency(pod: Pod) -> int:
    """The annotation counts as a 64-bit integer, or else as 0. (QUEUE-ORDER-URGENCY)"""
    if pod.urgency and re.fullmatch(r"[+-]?[0-9]+", pod.urgency) and int(pod.urgency) in _INT64:
        return int(pod.urgency)
    return 0


def order(queued: QueuedPod, by_urgency: bool) -> Rank:
    """The lowest rank goes first: the most urgent if that counts, then the highest priority, then
    the longest queued. (QUEUE-ORDER, QUEUE-ORDER-URGENCY)"""
    upstream = (-queued.pod.priority, queued.queued_at)
    return (-urgency(queued.pod), *upstream) if by_urgency else upstream
