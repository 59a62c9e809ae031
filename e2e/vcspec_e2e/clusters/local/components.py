"""The collector and the scheduler under test, as processes behind a proxy."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from vcspec.target_api import TargetError
from vcspec_e2e.clusters.local.plane import UNTHROTTLED, ControlPlane
from vcspec_e2e.clusters.local.proxy import Proxy
from vcspec_e2e.kube import labels
from vcspec_e2e.subjects.base import Controls


@dataclass(frozen=True)
class Program:
    """A command line from the user. With `{kubeconfig}` in it, it is run as written. Otherwise
    Kubernetes' own programs get Kubernetes' flags, and any other gets Volcano's."""

    words: list[str]

    @property
    def name(self) -> str:
        return Path(self.words[0]).name

    @property
    def upstream(self) -> bool:
        return self.name.startswith(("kube-controller-manager", "kube-scheduler"))

    def has(self, placeholder: str) -> bool:
        return any(f"{{{placeholder}}}" in word for word in self.words)

    def command(self, plane: ControlPlane, flags: list[str], **values: object) -> list[str]:
        """A flag of the user's takes the place of ours."""
        first, *arguments = self.words
        executable = plane.programs.get(first) or shutil.which(first)
        if executable is None:
            raise TargetError(f"{first}: no such executable")
        if self.has("kubeconfig"):
            for name, value in values.items():
                arguments = [word.replace(f"{{{name}}}", str(value)) for word in arguments]
            return [executable, *arguments]
        theirs = {word.partition("=")[0] for word in arguments}
        return [executable, *arguments, *(f for f in flags if f.partition("=")[0] not in theirs)]


@dataclass(frozen=True)
class _Process:
    plane: ControlPlane
    name: str
    proxy: Proxy
    command: Callable[[Path, int | None], list[str]]

    def start(self, workers: int | None) -> None:
        kubeconfig = self.plane.credentials.kubeconfig(self.name, port=self.proxy.server_port)
        self.plane.processes.start(self.name, self.command(kubeconfig, workers), kubeconfig)

    def stop(self) -> None:
        self.plane.processes.stop(self.name)
        self.proxy.interceptor.hang_up()

    def controls(self, sets_workers: bool, another: Callable[[str], Controls] | None) -> Controls:
        self.plane.on_close(self.proxy.close)
        interceptor = self.proxy.interceptor
        return Controls(self, interceptor.calls, interceptor, sets_workers, another=another)


def collector(plane: ControlPlane, program: Program, name: str = "") -> Controls:
    """One with a name is shown only its own Jobs, and the one without is shown all the others."""
    if program.upstream:
        own = ["--controllers=ttl-after-finished-controller", "--secure-port=0"]
        workers_flag = "--concurrent-ttl-after-finished-syncs"
    else:
        own, workers_flag = ["--controllers=gc-controller"], "--worker-threads-for-gc"

    def command(kubeconfig: Path, workers: int | None) -> list[str]:
        flags = [f"--kubeconfig={kubeconfig}", "--leader-elect=false", *own, *UNTHROTTLED]
        flags += [f"{workers_flag}={workers}"] if workers else []
        return program.command(plane, flags, kubeconfig=kubeconfig, workers=workers or 1)

    sets_workers = program.has("workers") or not program.has("kubeconfig")
    shown = f"{labels.COLLECTOR}={name}" if name else f"!{labels.COLLECTOR}"
    # Arguments of the user's may take a port or a lease, which a second process could not have.
    another = None if program.words[1:] else partial(collector, plane, program)
    called, proxy = f"collector-{name}".rstrip("-"), Proxy(plane.credentials, jobs=shown)
    return _Process(plane, called, proxy, command).controls(sets_workers, another)


def scheduler(plane: ControlPlane, program: Program, racing: bool, name: str) -> Controls:
    """It is shown only its own pods and nodes, so that several can run and none hears another's."""

    def command(kubeconfig: Path, workers: int | None) -> list[str]:
        workers = workers or (4 if racing else None)  # as in fixtures/kind/values.yaml
        flags = [f"--kubeconfig={kubeconfig}", "--leader-elect=false", f"--scheduler-name={name}"]
        flags += [f"--scheduler-worker-count={workers}"] if workers else []
        if program.upstream:
            flags = [f"--config={_configuration(kubeconfig, name)}", "--secure-port=0"]
        values = {"kubeconfig": kubeconfig, "name": name, "workers": workers or 1}
        return program.command(plane, flags, **values)

    shown = f"{labels.SCHEDULER}={name}"
    proxy = Proxy(plane.credentials, pods=shown, nodes=shown)
    proxy.interceptor.settles_races = not racing
    process = _Process(plane, f"scheduler-{name.rpartition('-')[2]}", proxy, command)
    # kube-scheduler has one scheduling loop.
    sets_workers = program.has("workers") if program.has("kubeconfig") else not program.upstream
    return process.controls(sets_workers, partial(scheduler, plane, program, racing))


def _configuration(kubeconfig: Path, name: str) -> Path:
    configuration = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "clientConnection": {"kubeconfig": str(kubeconfig), "qps": 500, "burst": 1000},
        "leaderElection": {"leaderElect": False},
        "profiles": [{"schedulerName": name}],
    }
    (file := kubeconfig.with_suffix(".json")).write_text(json.dumps(configuration))
    return file
