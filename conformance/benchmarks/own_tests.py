"""The queue's cases on the real queue, beside that package's own `go test`, both prebuilt."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from measuring import VCSPEC, conclude, seconds_of

from vcspec.cases.loader import select_cases
from vcspec.targets import gobuild

sys.path.insert(0, str(Path(__file__).parents[1] / "tools"))

from go_coverage import QUEUE, TARGET, coverage_of, measure, read_profile

RUNS = 3


def build_tests(folder: Path, name: str, *flags: str) -> Path:
    """With a copy of go.mod, which gains what only the tests import."""
    module = gobuild.DRIVERS / TARGET
    for file in ("go.mod", "go.sum"):
        shutil.copy(module / file, folder)
    command = ["go", "test", "-c", "-vet=off", "-trimpath", "-mod=mod", *flags]
    command += [f"-modfile={folder / 'go.mod'}", "-o", str(folder / name), QUEUE]
    subprocess.run(command, cwd=module, env={**os.environ, "GOWORK": "off"}, check=True)
    return folder / name


def main() -> None:
    gobuild.driver(TARGET)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain, counting = build_tests(folder, "plain"), build_tests(folder, "counting", "-cover")
        seconds_of([counting, "-test.coverprofile=profile.txt"], folder)
        their_share = coverage_of(read_profile(folder / "profile.txt"), QUEUE)
        theirs = median(seconds_of([plain], folder) for _ in range(RUNS))
    our_share = coverage_of(measure(select_cases(["queue"])), QUEUE)
    ours = median(seconds_of([*VCSPEC, "run", "queue", "--target", TARGET]) for _ in range(RUNS))
    print(f"go test    {theirs:5.1f} s, {their_share}")
    print(f"vcspec run {ours:5.1f} s, {our_share}, {ours / theirs:.2f} of the time")
    conclude({"less time than the package's own tests": ours < theirs})


if __name__ == "__main__":
    main()
