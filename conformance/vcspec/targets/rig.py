"""Runs steps on a rig: the in-process counterpart of a driver's loop."""

from collections.abc import Callable
from typing import Protocol

from vcspec.cases.state import Reply, State
from vcspec.cases.verbs import Step
from vcspec.cases.verbs.common import Advance
from vcspec.cases.verbs.expect import Expect

EPOCH = 946_684_800_000  # 2000-01-01T00:00:00Z, where Go's virtual time starts too


class Rig(Protocol):
    def next_tick(self) -> int | None: ...
    def settle(self) -> None: ...
    def state(self) -> State: ...


def perform(rig: Rig, pass_time: Callable[[int], None], step: Step) -> Reply:
    result = None
    if isinstance(step, Advance):
        left = step.by
        while left:
            due = rig.next_tick()
            stride = left if due is None else min(left, max(due, 1))
            pass_time(stride)
            rig.settle()
            left -= stride
    elif not isinstance(step, Expect):
        result = getattr(rig, step.verb)(step)
        rig.settle()
    return {"state": rig.state()} if result is None else {"state": rig.state(), "result": result}
