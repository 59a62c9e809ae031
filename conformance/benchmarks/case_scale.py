"""What one case costs, rules and closing steps included, with ten times the objects."""

import gc
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from measuring import VCSPEC, conclude, megabytes_of, peak_megabytes

from vcspec.cases.loader import load_file
from vcspec.runner.execute import run_case
from vcspec.targets import gobuild
from vcspec.targets.base import Target, TargetSpec
from vcspec.targets.profiles import profile_named
from vcspec.targets.registry import open_target

MOST_GROWTH = 15
MOST_MEGABYTES = 1000
DRIVER = "volcano"
# By name: the most objects, and the steps for N of them. A case has 10,000 steps at most.
CASES = {
    "pods added": (5000, "add: p-1..N, expect: {active: [p-1..N]}"),
    "pods failed": (
        3000,
        "add: p-1..N, repeat: {times: N, steps: [pop]}, fail: {pod: p-1..N, rejectors: [Fit]},"
        " event: Node/Add, advance: 2s, expect: {active: [p-1..N]}",
    ),
    "Jobs collected": (
        5000,
        "run_job: {job: j-1..N, ttl: 1}, advance: 1s, expect: {gone: [j-1..N]}",
    ),
    "pods scheduled": (
        1000,
        "add_node: {node: big, cpu: 1000}, submit_pod: p-1..N, expect: {bound: [p-1..N]}",
    ),
}


def case_file(folder: str, steps: str, objects: int) -> Path:
    path = Path(folder, "large.yaml")
    steps = steps.replace("..N", f"..{objects}").replace(" N,", f" {objects},")
    path.write_text(f"title: Large\ncovers: [SCALE]\nsteps: [{steps}]\n")
    return path


def run(path: Path, target: Target) -> None:
    (case,) = load_file(path, "large")
    tracemalloc.reset_peak()  # a file is read into a buffer of one size, which would flatter too
    result = run_case(case, target, profile_named(target.info.profile).without_defects())
    if result.outcome != "passed":
        sys.exit(f"{result.outcome}: {result.reason or result.failure or result.breaches}")


def seconds(path: Path, target: Target) -> float:
    gc.collect()  # what an earlier run left is no cost of this one
    started = time.process_time()
    run(path, target)
    return time.process_time() - started


def megabytes(path: Path, target: Target) -> float:
    """Of the case alone: the interpreter's share would flatter the ratio."""
    tracemalloc.start()
    run(path, target)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth(what: str, objects: int, small: float, large: float) -> dict[str, bool]:
    print(f"{what:40}{objects // 10:5}: {small:6.2f}{objects:7}: {large:6.2f}{large / small:6.1f}x")
    return {f"{what} grow {MOST_GROWTH} times at most": large / small <= MOST_GROWTH}


def on_the_model(folder: str) -> dict[str, bool]:
    goals: dict[str, bool] = {}
    with open_target(TargetSpec("reference")) as model:
        for name, (most, steps) in CASES.items():
            for unit, measure, runs in (("seconds", seconds, 3), ("MB", megabytes, 1)):
                small, large = (
                    min(measure(case_file(folder, steps, objects), model) for _ in range(runs))
                    for objects in (most // 10, most)
                )
                goals |= growth(f"model, {name}: {unit}", most, small, large)
    return goals | {f"the model needs under {MOST_MEGABYTES} MB": peak_megabytes() < MOST_MEGABYTES}


def on_a_driver(folder: str) -> dict[str, bool]:
    """A driver sends its whole state after each step, so only memory can stay linear."""
    most, steps = CASES["pods added"]
    gobuild.driver(DRIVER)
    peaks = []
    for objects in (most // 10, most):
        started = time.perf_counter()
        command = [*VCSPEC, "run", str(case_file(folder, steps, objects)), "--target", DRIVER]
        peaks.append(megabytes_of(command))
        print(f"{DRIVER}, {objects} pods added: {time.perf_counter() - started:.0f} s")
    goals = growth(f"{DRIVER}, pods added: MB of a process", most, *peaks)
    return goals | {f"{DRIVER} needs under {MOST_MEGABYTES} MB": peaks[-1] < MOST_MEGABYTES}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        conclude(on_a_driver(folder) | on_the_model(folder))


if __name__ == "__main__":
    main()
