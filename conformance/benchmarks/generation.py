"""Generated steps on real Go code, beside a Hypothesis state machine whose rules are empty."""

import time

import hypothesis
from hypothesis import stateful
from measuring import conclude

from vcspec.base import Moves
from vcspec.generate.fuzz import fuzz
from vcspec.targets.base import TargetSpec
from vcspec.targets.gobuild import go_targets
from vcspec.targets.registry import open_target
from vcspec_reference import PROFILES

GOAL = 1 / 3


class Empty(stateful.RuleBasedStateMachine):
    steps = 0

    @stateful.rule()
    def one(self) -> None:
        Empty.steps += 1

    @stateful.rule()
    def other(self) -> None:
        Empty.steps += 1


def empty_rate() -> float:
    settings = hypothesis.settings(
        max_examples=300, stateful_step_count=Moves.length, database=None, deadline=None
    )
    started = time.perf_counter()
    stateful.run_state_machine_as_test(Empty, settings=settings)
    return Empty.steps / (time.perf_counter() - started)


def real_rate(name: str) -> float:
    with open_target(TargetSpec(name)) as target:
        started = time.perf_counter()
        findings = fuzz(target, PROFILES[name])
        seconds = time.perf_counter() - started
    if findings.divergence:
        raise SystemExit(f"{name} diverges from the model; run vcspec fuzz")
    return findings.steps.total() / seconds


def main() -> None:
    empty = empty_rate()
    print(f"{'empty rules':16}{empty:6.0f} steps/s")
    rates = {name: real_rate(name) for name in go_targets()}
    for name, rate in rates.items():
        print(f"{name:16}{rate:6.0f} steps/s, {rate / empty:.2f} of that")
    conclude({"a third of the empty rules' rate": min(rates.values()) >= GOAL * empty})


if __name__ == "__main__":
    main()
