"""What a queue is built with."""

from collections.abc import Callable
from dataclasses import dataclass, field

from vcspec_reference.clock import SECOND, Clock, WallClock
from vcspec_reference.profiles import Trait
from vcspec_reference.queue.events import Hints
from vcspec_reference.queue.pods import Pod


class NeedlessPatch(Exception):
    """The API dispatcher has skipped a patch, or has a newer one in its place."""


@dataclass(frozen=True, kw_only=True)
class QueueConfig:
    clock: Clock = field(default_factory=WallClock)
    traits: frozenset[Trait] = frozenset()
    initial_backoff: int = 1 * SECOND
    max_backoff: int = 10 * SECOND
    max_parked: int = 300 * SECOND
    early_pop: bool = True  # SchedulerPopFromBackoffQ
    hints_on: bool = True  # SchedulerQueueingHints
    hints: Hints = field(default_factory=dict)  # every plugin, with the events it registered for
    admits: Callable[[str, Pod], bool] = lambda plugin, pod: True  # a plugin's PreEnqueue
    send_patch: Callable[[Pod], None] = lambda pod: None  # the API dispatcher

    @property
    def by_urgency(self) -> bool:
        """Urgency orders pods only where the version says so. (QUEUE-ORDER-URGENCY)"""
        return Trait.URGENCY_ORDER in self.traits
