"""A kind cluster, and the programs that act on it."""

import json
import os
import shlex
import shutil
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, TimeoutExpired
from typing import Any

from pytest_kubernetes.providers.kind import KindManagerBase

from vcspec.target_api import Group, TargetError, text

PATIENCE = 600  # seconds, for anything that may have to pull images
_REMINDER = 30  # seconds between signs that a command is still running
_ENGINES = ["docker", "nerdctl", "podman"]


class CommandError(TargetError, RuntimeError):
    """pytest-kubernetes takes a RuntimeError from kubectl to mean "not ready yet"."""


class Cluster(KindManagerBase):  # type: ignore[misc]
    """pytest-kubernetes creates it, waits for it, reads its pods' logs and deletes it. We run its
    commands, which it would give to a shell unquoted, and leave running after an interrupt."""

    def __init__(self, engine: str, config: Path) -> None:
        self.engine, self._folder = engine, config.parent
        super().__init__(provider_config=config, kubeconfig=self._folder / "kubeconfig")
        self._environment = {
            "KIND_EXPERIMENTAL_PROVIDER": engine,  # kind's own choice need not be running
            "KUBECONFIG": str(self.kubeconfig),
            "HELM_KUBECONTEXT": "",
            # Even with --repo, Helm wants a cached index of each repository in the user's list.
            "HELM_REPOSITORY_CONFIG": str(self._folder / "repositories.yaml"),
        }

    def run(self, *command: str, seconds: int = PATIENCE + 60) -> str:
        return _run(command, seconds, self._environment)

    def _exec(self, arguments: list[str]) -> None:
        self.run("kind", *arguments)

    def kubectl(self, args: list[str], as_dict: bool = True, timeout: int = 60) -> Any:
        words = [*shlex.split(" ".join(args)), f"--kubeconfig={self.kubeconfig}"]
        output = self.run("kubectl", *words, *["--output=json"] * as_dict, seconds=timeout)
        return json.loads(output) if as_dict else output

    def load_image(self, image: str) -> None:
        """Not by `kind load docker-image`, which calls docker whatever the engine. Of an image for
        several platforms, an engine may list layers that it lacks, unless it is asked for one."""
        archive = image
        if not os.path.isfile(image):
            archive = str(self._folder / "image.tar")
            save = (self.engine, "save", f"--output={archive}")
            platform = self.kubectl(["version"])["serverVersion"]["platform"]
            try:
                self.run(*save, f"--platform={platform}", "--", image)
            except CommandError:  # Podman has no such flag, nor has Docker before 28
                self.run(*save, "--", image)
        self.run("kind", "load", "image-archive", f"--name={self.cluster_name}", "--", archive)
        (self._folder / "image.tar").unlink(missing_ok=True)  # Podman would not overwrite it


def running_engine() -> str:
    found, chosen = [], os.environ.get("KIND_EXPERIMENTAL_PROVIDER")
    engines = [chosen] if chosen else _ENGINES
    for engine in filter(shutil.which, engines):
        try:
            _run((engine, "info"), 30, {})
            # Podman may be installed as docker too, and kind must then treat it as Podman.
            if chosen or _run((engine, "-v"), 30, {}).lower().startswith(f"{engine} version"):
                return engine
            found.append(f"{engine} is another program under that name")
        except CommandError as error:
            found.append(str(error))
    cause = "; ".join(found) or f"none of {', '.join(engines)} is on PATH"
    raise TargetError(f"kind needs a running container engine (--target local needs none): {cause}")


def _run(command: tuple[str, ...], seconds: int, environment: dict[str, str]) -> str:
    """Nothing that it starts outlasts it, or us."""
    what = " ".join(command[:2])
    streams = {"stdin": DEVNULL, "stdout": PIPE, "stderr": PIPE}
    with Group(command, env=os.environ | environment, **streams) as process:
        for waited in range(_REMINDER, seconds + _REMINDER, _REMINDER):
            with suppress(TimeoutExpired):
                output, complaint = process.communicate(timeout=_REMINDER)
                break
            text.say(f"  {waited:4} s")
        else:
            raise CommandError(f"`{what}` failed: no answer in {seconds} s")
    if process.returncode:
        cause = complaint.decode(errors="replace").strip()[-1500:] or f"status {process.returncode}"
        raise CommandError(f"`{what}` failed: {cause}")
    return output.decode(errors="replace")
