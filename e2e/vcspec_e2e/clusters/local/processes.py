"""The processes of a control plane, which end with us however we end."""

import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from vcspec.target_api import InputError, TargetError, ending, text

# Leads the process group. Its input closes when we die, even of SIGKILL.
_WATCHDOG = "trap '' TERM; read -r _; kill -TERM 0; sleep 1; rm -rf \"$0\"; kill -KILL 0"
# 5:45 from UTC. Go knows a zone only by its name, and C takes a name that it cannot find for UTC.
_ZONE = "Asia/Kathmandu" if Path("/usr/share/zoneinfo/Asia/Kathmandu").exists() else "NPT-5:45"


class Processes:
    def __init__(self, logs: Path | None, stack: ExitStack) -> None:
        """Their logs are copied to `logs` at the end, and `stack` then removes their folder."""
        if os.name != "posix":
            raise TargetError("the local control plane needs Linux or macOS")
        try:
            if logs:
                logs.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"--set logs={logs}: {error.strerror}") from None
        self._logs = logs
        self.folder = Path(stack.enter_context(TemporaryDirectory(prefix="vcspec-")))
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, self.folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._lock = threading.Lock()
        self.running: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, command: Sequence[str], kubeconfig: Path | None = None) -> None:
        # A process that is killed cannot remove its temporary files. And Volcano's scheduler opens
        # a debugging socket, by default in a folder that all share.
        own = {"TMPDIR": str(self.folder), "DEBUG_SOCKET_DIR": str(self.folder / name)}
        own |= {"TZ": _ZONE} if name.startswith("collector") else {}
        environment = os.environ | own | {"KUBECONFIG": str(kubeconfig or os.devnull)}
        # Nothing here may find its way to the user's own cluster, or through the user's proxy.
        environment |= {"KUBERNETES_SERVICE_HOST": "", "NO_PROXY": "*", "no_proxy": "*"}
        with self._lock, self._log(name).open("ab") as log:
            try:
                self.running[name] = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    process_group=self._watchdog.pid,
                )
            except OSError as error:
                raise TargetError(f"{command[0]} cannot be started: {error.strerror}") from None

    def stop(self, name: str) -> None:
        self.check()  # one that has died stays listed, so that the run cannot miss it
        with self._lock:
            if process := self.running.pop(name, None):
                process.kill()
                process.wait()

    def check(self) -> None:
        with self._lock:
            for name, process in self.running.items():
                if (status := process.poll()) is not None:
                    log = self._log(name).read_text(errors="replace")
                    raise TargetError(f"{name} {ending(status)}{text.end_of(log)}")

    def close(self) -> None:
        with self._lock:
            with suppress(ProcessLookupError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.communicate()
            for process in self.running.values():
                process.wait()
            self.running.clear()
        for log in self.folder.glob("*.log") if self._logs else ():
            shutil.copy(log, self._logs or "")

    def _log(self, name: str) -> Path:
        return self.folder / f"{name}.log"
