"""The programs that the live targets run, and the conda-forge packages that have them."""

import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from vcspec.target_api import TargetError


@dataclass(frozen=True)
class Programs:
    names: tuple[str, ...]
    packages: tuple[str, ...]

    def install_arguments(self, prefix: str) -> list[str]:
        channel = ["--override-channels", "--channel", "conda-forge"]
        return ["create", "--yes", "--quiet", "--prefix", prefix, *channel, *self.packages]

    def advice(self) -> str:
        command = shlex.join(["micromamba", *self.install_arguments("DIR")])
        return f"install with `{command}`, and put DIR/bin on PATH"

    def find(self, name: str, folder: Path | None = None) -> str:
        """In `folder` alone, if there is one: falling back would test another version."""
        if found := shutil.which(name, path=folder):
            return found
        where = f"in {folder}" if folder else "on PATH"
        raise TargetError(f"{name} is not {where}; {self.advice()}")


CONTROL_PLANE = Programs(
    ("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"),
    ("kubernetes-server=1.34", "etcd"),
)
KIND = Programs(
    ("kind", "helm", "kubectl"), ("kubernetes-kind", "kubernetes-helm", "kubernetes-client=1.34")
)
