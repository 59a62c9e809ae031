"""Generated steps on real Go code, rules included, beside the rate at which that driver answers the
same requests one at a time, with its replies only parsed."""

import json
import subprocess
import time
from collections.abc import Sequence
from unittest import mock

from measuring import conclude

from vcspec.engine.transcript import Terms
from vcspec.generate.fuzz import DEFAULT_STEPS, fuzz
from vcspec.generate.search import Search
from vcspec.targets import gobuild
from vcspec.targets.base import TargetSpec
from vcspec.targets.process import LineProcess
from vcspec.targets.registry import open_target
from vcspec_reference import PROFILES

GOAL = 0.8
ROUNDS = 3  # of which the best counts, on either side


def requests_of(name: str) -> list[list[bytes]]:
    """All that a search sends: for each scenario, from `begin` to `end`."""
    scenarios: list[list[bytes]] = []
    tell = LineProcess.tell

    def noting(process: LineProcess, requests: bytes) -> None:
        for request in requests.splitlines(keepends=True):
            if json.loads(request)["verb"] == "begin":
                scenarios.append([])
            scenarios[-1].append(request)
        tell(process, requests)

    with mock.patch.object(LineProcess, "tell", noting):
        fuzz_seconds(name)
    return scenarios


def bare_seconds(name: str, scenarios: Sequence[Sequence[bytes]]) -> float:
    """A driver that asks for a new process, or dies, gets one."""
    left, executable = iter(scenarios), gobuild.driver(name)
    pipe, started, ended = subprocess.PIPE, time.perf_counter(), False
    while not ended:
        with subprocess.Popen(
            [executable], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, bufsize=2**16
        ) as driver:
            assert driver.stdout
            driver.stdout.readline()
            ended = all(_answers(driver, requests) for requests in left)
    return time.perf_counter() - started


def _answers(driver: subprocess.Popen[bytes], requests: Sequence[bytes]) -> bool:
    assert driver.stdin
    assert driver.stdout
    for request in requests:
        driver.stdin.write(request)
        driver.stdin.flush()
        if not (line := driver.stdout.readline()) or json.loads(line).get("restart"):
            return False
    return True


def fuzz_seconds(name: str) -> float:
    started = time.perf_counter()
    with open_target(TargetSpec(name)) as target:
        if fuzz(Search(target, Terms.of(PROFILES[name].traits))).finding:
            raise SystemExit(f"{name} does not conform; run vcspec fuzz")
    return time.perf_counter() - started


def main() -> None:
    ratios = []
    for name in gobuild.go_targets():
        scenarios = requests_of(name)
        rounds = [(bare_seconds(name, scenarios), fuzz_seconds(name)) for _ in range(ROUNDS)]
        bare, generated = (DEFAULT_STEPS / min(times) for times in zip(*rounds, strict=True))
        ratios.append(generated / bare)
        print(f"{name:16}{generated:6.0f} steps/s, {ratios[-1]:.2f} of {bare:.0f} bare ones")
    conclude({f"{GOAL} of the bare rate": min(ratios) >= GOAL})


if __name__ == "__main__":
    main()
