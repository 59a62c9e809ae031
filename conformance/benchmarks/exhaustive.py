"""Time and memory of `vcspec fuzz --exhaustive` by depth, in one process beside its driver.

Takes the names of Go targets. Without one it measures kubernetes-1.34, which has every setting.
"""

import sys
import time

from measuring import VCSPEC, conclude, megabytes_of

from vcspec.targets import gobuild

DEPTHS = ((3, 1), (4, 2), (5, 3), (6, 4), (7, 5))  # on one pod; on two pods, and on two Jobs
MOST_SECONDS = 20 * 60
MOST_MEGABYTES = 2000


def by_depth(target: str) -> dict[str, bool]:
    gobuild.driver(target)
    before = None
    for depth, pair_depth in DEPTHS:
        depths = [f"--exhaustive={depth}", f"--pair-depth={pair_depth}"]
        started = time.perf_counter()
        megabytes = megabytes_of([*VCSPEC, "fuzz", "--target", target, *depths])
        seconds = time.perf_counter() - started
        growth = f"{seconds / before:6.1f}x the time" if before else ""
        print(
            f"{target}, depth {depth} and {pair_depth}:{seconds:6.0f} s{megabytes:6.0f} MB{growth}"
        )
        before = seconds
    return {
        f"{target} takes under {MOST_SECONDS} s": seconds < MOST_SECONDS,
        f"{target} needs under {MOST_MEGABYTES} MB": megabytes < MOST_MEGABYTES,
    }


def main() -> None:
    goals: dict[str, bool] = {}
    for target in sys.argv[1:] or ["kubernetes-1.34"]:
        goals |= by_depth(target)
    conclude(goals)


if __name__ == "__main__":
    main()
