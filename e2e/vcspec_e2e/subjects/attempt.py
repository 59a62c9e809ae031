"""One attempt at a case, and how an expectation is judged in real time."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import ClassVar

from vcspec.target_api import Brief, Expect, Reply, State, Step, TargetError, key_of
from vcspec.target_api import common_verbs as common
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.kube.resources import NAMESPACES
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.base import Controls
from vcspec_e2e.subjects.component import QUIET
from vcspec_e2e.subjects.interceptor import LOST, Interceptor
from vcspec_e2e.subjects.journal import Journal


class Attempt(ABC):
    """Each verb is the method of its name. Raises Behind if it did not keep up."""

    lasting: ClassVar[frozenset[str]] = frozenset()  # expectations that stay true once they are
    journal: Journal  # of a subject that rules judge in real time

    def __init__(self, run: LiveRun, scenario: Brief, controls: Controls) -> None:
        self.run, self.scenario, self.controls = run, scenario, controls
        self.started = time.monotonic()
        self.namespaces: dict[str, str] = {}
        self.namespace_labels: dict[str, str] = {}
        objects = sum(len(list(step.introduces())) for step in scenario.steps)
        self.bearable_delay = run.tolerance / max(1, 6 * objects)  # each may take that many calls
        self.replies: list[Reply] = []
        self.failed = False
        self.doubtful = False  # it failed by a delay that a busy machine might also cause

    @abstractmethod
    def perform(self, index: int, step: Step) -> Reply: ...

    def close(self) -> None:  # noqa: B027
        """Removes what would disturb other cases. The rest goes when the run ends."""

    def catch_up(self, since: float) -> None:  # noqa: B027
        """Until the component has heard of every change before `since`."""

    def take_steps(self) -> None:
        """Up to the first expectation that is not met."""
        for index, step in enumerate(self.scenario.steps):
            self.replies.append(self.perform(index, step))
            if self.scenario.expects and list(step.mismatches(self.replies[-1])):
                self.failed = True
                break
        for namespace in self.namespaces.values():
            found = self.run.api.find(NAMESPACES.path(None, namespace))
            if not found or found["metadata"].get("deletionTimestamp"):
                raise TargetError(f"someone else deleted the namespace {namespace}")

    def do(self, index: int, step: Step) -> None:
        """A verb may return arguments for the journal, where the step's own are not the truth."""
        self.journal.catch_up()
        actual = getattr(self, step.verb)(step)
        self.journal.step = index
        self.journal.note(step, actual or {})

    def clear_faults(self, linger: float) -> None:
        """The first closing steps. A wrong component gets `linger` seconds before them."""
        self.journal.catch_up()
        if clearing := self.journal.clearing():
            self.journal.wait(linger)
        for step in clearing:
            self.journal.steps.append(step)
            self.do(len(self.journal.steps) - 1, step)
        self.catch_up(math.inf)

    def place(self, name: str) -> tuple[str, str]:
        """The real namespace and name of what a case calls `name`."""
        namespace, _, short = key_of(name).partition("/")
        if namespace not in self.namespaces:
            self.namespaces[namespace] = self.run.new_namespace(self.namespace_labels)
        return self.namespaces[namespace], short

    @property
    def interceptor(self) -> Interceptor:
        assert self.controls.interceptor, "only a target with a proxy offers this"
        return self.controls.interceptor

    def refuse(self, step: common.Refuse) -> None:
        assert self.controls.faults
        status = {"error": 500, "not_found": 404, "lost": LOST}[step.answer]
        self.controls.faults.refuse(step.call, *self.place(step.of), status, step.times)

    def stall(self, step: common.Stall) -> None:
        self.interceptor.stall(step.call, *self.place(step.of))

    def mend(self, step: common.Refuse | common.Stall | common.Mend) -> None:
        assert self.controls.faults
        self.controls.faults.mend(step.call, *self.place(step.of))

    def judge(self, step: Expect, due: float, view: Callable[[], State]) -> State:
        """What should happen by `due` gets the tolerance. What should not, gets the chance to."""
        run = self.run

        def decided() -> bool:
            state = view()
            return meets(step, state) or overshot(step, state)

        left = due + run.tolerance - run.clock.earliest()
        run.wait(decided, left)
        state = view()
        if overshot(step, state):  # which no slowness can explain
            return state
        if not meets(step, state):
            unmet = list(step.mismatches({"state": state}))
            self.catch_up(math.inf)
            run.clock.require_idle(self.started, self.bearable_delay)
            self.doubtful |= unmet != list(step.mismatches({"state": view()}))  # a backlog?
        elif left < 0:
            raise Behind("the tolerance had ended before we could look")
        elif not (step.model_fields_set and step.model_fields_set <= self.lasting):
            self.catch_up(due)
            run.sleep(QUIET)
            state = view()
        if not overshot(step, state):
            run.clock.require_calm(self.started)
        return state


def meets(step: Expect, state: State) -> bool:
    return not list(step.mismatches({"state": state}))


def overshot(step: Expect, state: State) -> bool:
    """Whether something has happened that should not have, so that waiting cannot help."""
    return any(m.too_many or not m.may_be_late for m in step.mismatches({"state": state}))
