"""What one case costs, rules and closing steps included, with ten times the objects.

Each figure is that of a whole `vcspec run` and of its driver, less that of a run with one object:
starting up would flatter the ratio.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import RSS_UNIT, conclude

from vcspec import cli

MOST_GROWTH = 15
MOST_MEGABYTES = 1000
LONG_SECONDS = 30  # such a run is not repeated
# By name: the most objects, and the steps for N of them. A case has 10,000 steps at most.
CASES = {
    "pods popped": (5000, "add: p-1..N, repeat: {times: N, steps: [{pop: {attempts: 1}}]}"),
    "pods failed": (
        3000,
        "add: p-1..N, repeat: {times: N, steps: [pop]}, fail: {pod: p-1..N, rejectors: [Fit]},"
        " event: Node/Add, advance: 2s, expect: {active: [p-1..N]}",
    ),
    "Jobs collected": (
        3000,
        "create_job: {job: j-1..N, ttl: 1}, set_phase: j-1..N, advance: 1s,"
        " expect: {gone: [j-1..N]}",
    ),
    "pods scheduled": (
        1000,
        "add_node: {node: big, cpu: 1000}, submit_pod: p-1..N, expect: {bound: [p-1..N]}",
    ),
}
RUNS = [("reference", name) for name in CASES]
RUNS += [("volcano", "Jobs collected"), ("volcano", "pods popped")]
SECONDS, MEGABYTES = "CPU seconds", "MB"

Cost = dict[str, list[float]]  # by unit: of vcspec, and of its driver


def measure(target: str, *paths: str) -> None:
    """In a process of its own. It tells the cost of the last run, which finds all imported."""
    both = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    for path in paths:
        before = [sum(resource.getrusage(of)[:2]) for of in both]
        try:
            cli.main(["run", path, "--target", target])
        except SystemExit as ended:
            if ended.code:
                raise
    after = [resource.getrusage(of) for of in both]
    seconds = [sum(usage[:2]) - spent for usage, spent in zip(after, before, strict=True)]
    megabytes = [usage.ru_maxrss * RSS_UNIT / 1e6 for usage in after]
    print(json.dumps({SECONDS: seconds, MEGABYTES: megabytes}))


def case_file(folder: str, steps: str, objects: int) -> str:
    path = Path(folder, f"with-{objects}.yaml")
    steps = steps.replace("..N", f"..{objects}").replace(" N,", f" {objects},")
    path.write_text(f"title: Large\ncovers: [SCALE]\nsteps: [{steps}]\n")
    return str(path)


def cost(target: str, steps: str, objects: int) -> Cost:
    """The least of three runs, so that neither noise nor a first build counts."""
    costs: list[Cost] = []
    with tempfile.TemporaryDirectory() as folder:
        paths = [case_file(folder, steps, count) for count in (1, objects)]
        for _ in range(3):
            command = [sys.executable, __file__, target, *paths]
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"{target}, {objects} objects:\n{(done.stdout + done.stderr)[-3000:]}")
            costs.append(json.loads(done.stdout.splitlines()[-1]))
            if sum(costs[-1][SECONDS]) > LONG_SECONDS:
                break
    return {unit: min((each[unit] for each in costs), key=sum) for unit in costs[0]}


def goals_of(target: str, name: str) -> dict[str, bool]:
    most, steps = CASES[name]
    start, small, large = (cost(target, steps, objects) for objects in (1, most // 10, most))
    goals = {f"{target}, {name}: under {MOST_MEGABYTES} MB": sum(large[MEGABYTES]) < MOST_MEGABYTES}
    for unit, idle in start.items():
        few, many = ([a - b for a, b in zip(c[unit], idle, strict=True)] for c in (small, large))
        what, growth = f"{target}, {name}: {unit}", sum(many) / sum(few)
        print(
            f"{what:40}{most // 10:5}: {few[0]:6.2f} + {few[1]:6.2f}"
            f"{most:7}: {many[0]:6.2f} + {many[1]:6.2f}{growth:7.1f}x"
        )
        goals[f"{what} grow {MOST_GROWTH} times at most"] = 0 < growth <= MOST_GROWTH
    return goals


def main() -> None:
    print("Each figure is vcspec's + its driver's.")
    conclude({goal: met for run in RUNS for goal, met in goals_of(*run).items()})


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
