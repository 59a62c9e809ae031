"""One attempt at a case, and how an expectation is judged in real time."""

import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable

from vcspec.target_api import Expect, Reply, Scenario, State, Step, TargetError, key_of
from vcspec_e2e.kube.resources import NAMESPACES
from vcspec_e2e.run import Behind, LiveRun
from vcspec_e2e.subjects.probe import QUIET

_ONLY_AWAITED = {"gone", "bound"}  # once true, these stay true


class Attempt(ABC):
    """Each verb is the method of its name. Raises Behind if it did not keep up."""

    def __init__(self, run: LiveRun, scenario: Scenario) -> None:
        self.run = run
        self.scenario = scenario
        self.started = time.monotonic()
        self.namespaces: dict[str, str] = {}

    @abstractmethod
    def perform(self, index: int, step: Step) -> Reply: ...

    def close(self) -> None:  # noqa: B027
        """Removes what would disturb other cases. The rest goes when the run ends."""

    def take_steps(self) -> list[Reply]:
        """Up to the first expectation that is not met."""
        replies = []
        for index, step in enumerate(self.scenario.steps):
            replies.append(self.perform(index, step))
            if list(step.mismatches(replies[-1])):
                break
        for namespace in self.namespaces.values():
            found = self.run.api.find(NAMESPACES.path(None, namespace))
            if not found or found["metadata"].get("deletionTimestamp"):
                raise TargetError(f"someone else deleted the namespace {namespace}")
        return replies

    def place(self, name: str) -> tuple[str, str]:
        """The real namespace and name of what a case calls `name`."""
        namespace, _, short = key_of(name).partition("/")
        if namespace not in self.namespaces:
            self.namespaces[namespace] = self.run.new_namespace()
        return self.namespaces[namespace], short

    def judge(
        self, step: Expect, due: float, view: Callable[[], State], catch_up: Callable[[float], None]
    ) -> State:
        """What should happen by `due` gets the tolerance. What should not, gets the chance to."""
        run = self.run

        def decided() -> bool:
            state = view()
            return meets(step, state) or overshot(step, state)

        left = due + run.tolerance - run.pulse.earliest()
        run.wait(decided, left)
        state = view()
        if overshot(step, state):  # which no slowness can explain
            return state
        if not meets(step, state):
            unmet = list(step.mismatches({"state": state}))
            catch_up(math.inf)
            if unmet != list(step.mismatches({"state": view()})):
                raise Behind("the cluster was still catching up when the tolerance ended")
        elif left < 0:
            raise Behind("the tolerance had ended before we could look")
        elif step.model_fields_set - _ONLY_AWAITED:
            catch_up(due)
            run.sleep_until(run.pulse.earliest() + QUIET)
            state = view()
        if not overshot(step, state):
            run.require_calm(self.started)
        return state


def meets(step: Expect, state: State) -> bool:
    return not list(step.mismatches({"state": state}))


def overshot(step: Expect, state: State) -> bool:
    """Whether something has happened that should not have, so that waiting cannot help."""
    return (
        any(state["objects"].get(name) != "kept" for name in step.kept)
        or any(name not in state["objects"] for name in step.terminating)
        or any(state["nodes"].get(pod) for pod in step.unbound)
        or any(list(state["nodes"].values()).count(n) > most for n, most in step.load.items())
        or any(
            state[calls].get(name, 0) > most
            for calls in ("reads", "deletes", "binds")
            for name, most in getattr(step, calls).items()
        )
    )
