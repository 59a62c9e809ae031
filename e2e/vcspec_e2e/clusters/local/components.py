"""The collector and the scheduler under test, as processes that can be stopped and started.

Kubernetes' own get Kubernetes' flags. Any other executable gets Volcano's.
"""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from vcspec.target_api import TargetError
from vcspec_e2e.clusters.local.plane import UNTHROTTLED, ControlPlane
from vcspec_e2e.kube.audit import COLLECTOR, SCHEDULER


@dataclass(frozen=True)
class Program:
    """A command line from the user."""

    words: list[str]

    @property
    def name(self) -> str:
        return Path(self.words[0]).name

    @property
    def upstream(self) -> bool:
        return self.name.startswith(("kube-controller-manager", "kube-scheduler"))

    def command(self, plane: ControlPlane, flags: list[str]) -> list[str]:
        """A flag of the user's takes the place of ours."""
        first, *arguments = self.words
        executable = plane.programs.get(first) or shutil.which(first)
        if executable is None:
            raise TargetError(f"{first}: no such executable")
        theirs = {word.partition("=")[0] for word in arguments}
        return [executable, *arguments, *(f for f in flags if f.partition("=")[0] not in theirs)]


@dataclass(frozen=True)
class Component:
    plane: ControlPlane
    name: str
    program: Program
    flags: Callable[[int | None], list[str]]

    def start(self, workers: int | None) -> None:
        self.plane.processes.start(self.name, self.program.command(self.plane, self.flags(workers)))

    def stop(self) -> None:
        self.plane.processes.stop(self.name)


def collector(plane: ControlPlane, program: Program) -> Component:
    common = [f"--kubeconfig={plane.credentials.kubeconfig(COLLECTOR)}", "--leader-elect=false"]
    if program.upstream:
        own = ["--controllers=ttl-after-finished-controller", "--secure-port=0"]
        workers_flag = "--concurrent-ttl-after-finished-syncs"
    else:
        own, workers_flag = ["--controllers=gc-controller"], "--worker-threads-for-gc"

    def flags(workers: int | None) -> list[str]:
        return [*common, *own, *UNTHROTTLED, *([f"{workers_flag}={workers}"] if workers else [])]

    return Component(plane, "collector", program, flags)


def scheduler(plane: ControlPlane, program: Program, name: str) -> Component:
    kubeconfig, folder = plane.credentials.kubeconfig(SCHEDULER), plane.processes.folder

    def upstream_flags(workers: int | None) -> list[str]:
        configuration = {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(kubeconfig), "qps": 500, "burst": 1000},
            "leaderElection": {"leaderElect": False},
            "profiles": [{"schedulerName": name}],
        }
        (file := folder / f"{name}.json").write_text(json.dumps(configuration))
        return [f"--config={file}", "--secure-port=0"]

    def volcano_flags(workers: int | None) -> list[str]:
        count = [f"--scheduler-worker-count={workers}"] if workers else []
        return [
            f"--kubeconfig={kubeconfig}",
            "--leader-elect=false",
            f"--scheduler-name={name}",
            *count,
        ]

    flags = upstream_flags if program.upstream else volcano_flags
    return Component(plane, f"scheduler-{name.rpartition('-')[2]}", program, flags)
