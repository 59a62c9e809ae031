"""The requests of a component under test, and an audit log that shows them."""

import json
import subprocess
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from vcspec.target_api import TargetError
from vcspec_e2e.kube.resources import Object, from_timestamp


@dataclass(eq=False)
class Call:
    verb: str  # get, list, delete or bind
    namespace: str  # empty if it spans them all
    name: str
    received: float
    body: Object
    status: int | None = None  # None until it is answered
    answered: float | None = None  # only a proxy tells

    @property
    def succeeded(self) -> bool:
        return self.status is not None and self.status < 300


class AuditLog:
    """Of a server with the policy fixtures/policies/audit.yaml."""

    def __init__(self, follow: Sequence[str]) -> None:
        """`follow` is a command that prints the log, and goes on printing it."""
        self._calls: dict[str, list[Call]] = {}
        self._failure: TargetError | None = None
        self._process = subprocess.Popen(
            follow, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def calls(self, namespace: str) -> list[Call]:
        if self._failure:  # or a call that we missed would count as one not made
            raise self._failure
        return sorted(self._calls.get(namespace, ()), key=lambda call: call.received)

    def close(self) -> None:
        self._process.kill()
        self._reader.join(5)

    def _read(self) -> None:
        complaint = "it ended"
        with self._process as process:
            for line in process.stdout or ():
                try:
                    self._record(json.loads(line))
                except (ValueError, LookupError, TypeError):
                    complaint = line.decode(errors="replace").strip()[:300]
        self._failure = TargetError(f"the audit log cannot be read: {complaint}")

    def _record(self, event: Object) -> None:
        about = event["objectRef"]
        call = Call(
            verb="bind" if about.get("subresource") == "binding" else event["verb"],
            namespace=about.get("namespace", ""),
            name=about.get("name", ""),
            received=from_timestamp(event["requestReceivedTimestamp"]),
            body=event.get("requestObject", {}),
            status=int(event["responseStatus"]["code"]),
        )
        self._calls.setdefault(call.namespace, []).append(call)
