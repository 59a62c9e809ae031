"""`vcspec run`, start-up included, on the real Go code beside the model."""

from statistics import median

from measuring import VCSPEC, conclude, seconds_of

from vcspec.targets import gobuild

GOAL = 5.0
RUNS = 5


def run_time(target: str) -> float:
    return median(seconds_of([*VCSPEC, "run", "--target", target]) for _ in range(RUNS))


def main() -> None:
    for target in gobuild.go_targets():
        gobuild.driver(target)
    model = run_time("reference")
    print(f"{'reference':16}{model:5.1f} s")
    times = {target: run_time(target) for target in gobuild.go_targets()}
    for target, seconds in times.items():
        print(f"{target:16}{seconds:5.1f} s, {seconds / model:.1f} times the model's")
    conclude({f"all cases on kubernetes-1.34 in {GOAL:g} s": times["kubernetes-1.34"] <= GOAL})


if __name__ == "__main__":
    main()
