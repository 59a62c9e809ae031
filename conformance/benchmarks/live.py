"""Every case on the local control plane, start-up included, beside the cases one by one."""

import json
import os
import sys
import tempfile
from pathlib import Path

from measuring import VCSPEC, conclude, seconds_of

from vcspec_e2e.clusters.programs import CONTROL_PLANE

sys.path.insert(0, str(Path(__file__).parents[1] / "tools"))
from provision import provide

GOAL = 120.0


def main() -> None:
    os.environ["PATH"] = provide(CONTROL_PLANE)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        seconds = seconds_of([*VCSPEC, "run", "--target", "local", "--report", f"json:{report}"])
        cases = json.loads(report.read_text())["cases"]
    own = [case["seconds"] for case in cases if case["outcome"] == "passed"]
    print(f"{len(own)} cases in {seconds:.0f} s, {sum(own) / seconds:.1f} under way on average")
    conclude({f"the local run in {GOAL:g} s": seconds < GOAL})


if __name__ == "__main__":
    main()
