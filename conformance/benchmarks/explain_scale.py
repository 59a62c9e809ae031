"""Time and memory of `vcspec explain`, from 5,000 to 50,000 Jobs.

The goal is that neither grows faster than the input. Each figure is the growth of a whole process,
start-up taken off, over the growth of the file: 1.0 is linear. Exits 1 if one is above LIMIT.
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import yaml
from measuring import RSS_UNIT, VCSPEC, conclude

SMALL, LARGE = 5_000, 50_000
LIMIT = 1.25  # room for noise; quadratic growth would give 10

# As kubectl prints a Job that has run.
JOB = """\
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  creationTimestamp: "2025-03-01T11:00:00Z"
  name: train-NUMBER
  namespace: ml
  uid: 0c8f1a52-6a0e-4f0b-9d53-NUMBER
spec:
  minAvailable: 2
  queue: default
  schedulerName: volcano
  tasks:
  - name: worker
    replicas: 2
    template:
      spec:
        containers:
        - command: [python, train.py]
          image: trainer:1.0
          name: main
          resources:
            requests: {cpu: "1", memory: 1Gi}
        restartPolicy: Never
  ttlSecondsAfterFinished: 600
status:
  conditions:
  - {lastTransitionTime: "2025-03-01T11:00:05Z", status: Running}
  - {lastTransitionTime: "2025-03-01T12:00:00Z", status: Completed}
  state:
    lastTransitionTime: "2025-03-01T12:00:00Z"
    phase: Completed
  succeeded: 2
"""
# What comes before the Jobs, one Job, what stands between two, and what comes after.
FORMS = {
    "JSON List": ('{"items":[', json.dumps(yaml.safe_load(JOB), indent=4), ",", '],"kind":"List"}'),
    "YAML List": ("items:\n", "-" + textwrap.indent(JOB, "  ")[1:], "", "kind: List\n"),
    "YAML documents": ("", JOB, "---\n", ""),
}


@dataclass(frozen=True)
class Cost:
    size: int
    seconds: float  # of processor time, which other work on the machine disturbs least
    memory: int  # peak resident bytes


def pieces(form: str, jobs: int) -> Iterator[str]:
    before, job, between, after = FORMS[form]
    yield before
    for number in range(jobs):
        yield (between if number else "") + job.replace("NUMBER", f"{number:012}")
    yield after


def measure(form: str, jobs: int, folder: Path) -> Cost:
    # A child's peak memory starts from its parent's, so this process holds no file whole.
    source, result = folder / "jobs", folder / "answers"
    with source.open("w") as file:
        file.writelines(pieces(form, jobs))
    command = [*VCSPEC, "explain", str(source), "--output", "json"]
    with result.open("w") as output, subprocess.Popen(command, stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
    with result.open() as lines:
        right = sum('"collectable_at": "2025-03-01T12:10:00Z"' in line for line in lines)
    if status or right != jobs:
        sys.exit(f"{form}: {right} of {jobs} Jobs were answered rightly")
    return Cost(source.stat().st_size, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * RSS_UNIT)


def main() -> None:
    worst = 0.0
    with tempfile.TemporaryDirectory() as folder:
        for form in FORMS:
            # The short run is the noisy one: it is taken four times, around the long one.
            sizes = (1, SMALL, SMALL, LARGE, SMALL, SMALL)
            idle, *smalls = (measure(form, jobs, Path(folder)) for jobs in sizes)
            large = smalls.pop(2)
            small = replace(smalls[0], seconds=fmean(cost.seconds for cost in smalls))
            growth = large.size / small.size
            time = (large.seconds - idle.seconds) / (small.seconds - idle.seconds) / growth
            memory = (large.memory - idle.memory) / (small.memory - idle.memory) / growth
            worst = max(worst, time, memory)
            for jobs, cost in ((SMALL, small), (LARGE, large)):
                print(
                    f"{form:15}{jobs:7,} Jobs {cost.size / 2**20:6.1f} MiB in"
                    f" {cost.seconds:5.1f} s and {cost.memory / 2**20:4.0f} MiB"
                )
            print(f"{form:15} growth over the input's: time {time:.2f}, memory {memory:.2f}")
    conclude({f"no faster than the input (at most {LIMIT})": worst <= LIMIT})


if __name__ == "__main__":
    main()
