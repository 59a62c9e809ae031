"""The default `vcspec diff`, beside `vcspec run` on its two sides."""

from measuring import VCSPEC, conclude, seconds_of

from vcspec.resources import FIXTURES
from vcspec.targets import gobuild

GOAL = 60.0
SIDES = ("kubernetes-1.34", "volcano")
ACCEPT = FIXTURES / "accept" / "kubernetes-1.34-to-volcano.yaml"


def main() -> None:
    for side in SIDES:
        gobuild.driver(side)
    runs = sum(seconds_of([*VCSPEC, "run", "--target", side]) for side in SIDES)
    diff = seconds_of([*VCSPEC, "diff", *SIDES, "--accept", ACCEPT])
    print(f"diff {' '.join(SIDES)}: {diff:.1f} s, {diff / runs:.1f} times the cases on both")
    conclude({f"the default diff in {GOAL:g} s": diff < GOAL})


if __name__ == "__main__":
    main()
