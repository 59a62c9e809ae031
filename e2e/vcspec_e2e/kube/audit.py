"""What the components under test asked of the API server, read from its audit log."""

import json
import threading
from dataclasses import dataclass
from pathlib import Path

from vcspec_e2e.kube.resources import Object, from_timestamp

COLLECTOR = "collector"  # the user that the collector connects as
SCHEDULER = "scheduler"

POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [
        {
            "level": "Request",
            "users": [COLLECTOR],
            "verbs": ["get", "list", "delete"],
            "resources": [
                {"group": group, "resources": ["jobs"]} for group in ("batch", "batch.volcano.sh")
            ],
        },
        {
            "level": "Request",
            "users": [SCHEDULER],
            "resources": [{"group": "", "resources": ["pods/binding"]}],
        },
        {"level": "None"},
    ],
}


@dataclass(frozen=True)
class Call:
    verb: str
    name: str
    received: float
    status: int
    body: Object


class AuditLog:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._position = 0
        self._calls: dict[str, list[Call]] = {}

    def calls(self, namespace: str) -> list[Call]:
        """The namespace "" has the calls that span them all."""
        with self._lock:
            if self._path.stat().st_size > self._position:
                self._read_on()
            return list(self._calls.get(namespace, ()))

    def _read_on(self) -> None:
        with self._path.open("rb") as file:
            file.seek(self._position)
            for line in file:
                if not line.endswith(b"\n"):  # still being written
                    return
                self._position += len(line)
                event = json.loads(line)
                about = event["objectRef"]
                call = Call(
                    verb=event["verb"],
                    name=about.get("name", ""),
                    received=from_timestamp(event["requestReceivedTimestamp"]),
                    status=event.get("responseStatus", {}).get("code", 0),
                    body=event.get("requestObject", {}),
                )
                self._calls.setdefault(about.get("namespace", ""), []).append(call)
