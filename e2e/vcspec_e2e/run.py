"""What the cases of one run share: the connection, the watches, the clock, and ways to wait."""

import itertools
import secrets
import threading
import time
from collections.abc import Callable

from vcspec.target_api import TargetError
from vcspec_e2e import labels
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.mirror import Mirror, Sighting
from vcspec_e2e.kube.pulse import Pulse
from vcspec_e2e.kube.resources import NAMESPACES, Object, Resource

# How admission refuses an object while its own caches have yet to see one that we just made.
_NOT_YET = ('namespaces "', "serviceaccount", "no PriorityClass", "status unknown for quota")
_GLANCE = 0.025  # between looks at what the watches have brought; a look asks the server nothing


class Behind(Exception):
    """Real time got ahead of the case, so this attempt at it proves nothing."""


class LiveRun:
    """Times are seconds on the server's clock, and durations are seconds."""

    def __init__(
        self,
        api: Api,
        *,
        tolerance: float,
        patience: float,
        skew: float = 0.0,
        same_clock: bool = False,
        check_processes: Callable[[], None] = lambda: None,
    ) -> None:
        self.api = api
        self.tolerance = tolerance
        self.patience = patience  # with what is not under test, and with start-up
        self.skew = skew  # by which a component's clock may be ahead of the server's
        self.id = secrets.token_hex(4)
        self.pulse = Pulse(api, same_clock)
        self._check_processes = check_processes
        self._serial = itertools.count(1)
        self._mirrors: dict[Resource, Mirror] = {}
        self._mirrors_lock = threading.Lock()
        self._aborted = threading.Event()

    def close(self) -> None:
        """Also ends every wait, with a TargetError."""
        self._aborted.set()
        self.pulse.close()
        for mirror in list(self._mirrors.values()):
            mirror.close()

    def check(self) -> None:
        if self._aborted.is_set():
            raise TargetError("the run was stopped")
        self._check_processes()
        for failure in (self.pulse.failure, *(m.failure for m in list(self._mirrors.values()))):
            if failure:
                raise TargetError(str(failure))

    # Objects.

    def new_name(self) -> str:
        return f"{labels.PREFIX}{self.id}-{next(self._serial)}"

    def new_namespace(self, extra_labels: dict[str, str] | None = None) -> str:
        name = self.new_name()
        self.create(NAMESPACES, None, name, metadata={"labels": extra_labels or {}})
        return name

    def manifest(self, resource: Resource, name: str, /, **fields: object) -> Object:
        manifest: Object = {"apiVersion": resource.api_version, "kind": resource.kind, **fields}
        metadata = manifest.get("metadata", {})
        marks = {**metadata.get("labels", {}), labels.RUN: self.id}
        return manifest | {"metadata": metadata | {"name": name, "labels": marks}}

    def create(
        self, resource: Resource, namespace: str | None, name: str, /, **fields: object
    ) -> Object:
        manifest = self.manifest(resource, name, **fields)
        give_up = time.monotonic() + self.patience
        while True:
            self.check()
            try:
                return self.api.request("POST", resource.path(namespace), manifest).body
            except ApiError as error:
                if time.monotonic() > give_up or not any(w in error.message for w in _NOT_YET):
                    raise
            self._aborted.wait(_GLANCE)

    def mirror(self, resource: Resource) -> Mirror:
        with self._mirrors_lock:
            if resource not in self._mirrors:
                selector = f"{labels.RUN}={self.id}"
                self._mirrors[resource] = Mirror(self.api, resource, selector, self.pulse)
            return self._mirrors[resource]

    def sighting(self, resource: Resource, stored: Object) -> Sighting:
        """As the watch last showed it, or as it was created if the watch has yet to."""
        return self.mirror(resource).by_uid.get(stored["metadata"]["uid"]) or Sighting(stored)

    def await_watch(self, resource: Resource, stored: Object) -> None:
        """Until the watch has shown this new object, and so everything that came before it."""
        started, seen = time.monotonic(), self.mirror(resource).by_uid

        def shown() -> bool:
            if stored["metadata"]["uid"] in seen:
                return True
            self.require_calm(started)
            return False

        if not self.wait(shown, self.patience):
            raise TargetError(f"the watch on {resource.plural} has gone silent")

    # Time.

    def wait(self, done: Callable[[], object], seconds: float, glance: float = _GLANCE) -> bool:
        give_up = time.monotonic() + seconds
        while True:
            self.check()
            expired = time.monotonic() > give_up  # before looking: we may be paused in between
            if done():
                return True
            if expired:
                return False
            self._aborted.wait(glance)

    def sleep_until(self, moment: float) -> None:
        while (left := moment - self.pulse.earliest()) > 0:
            self._aborted.wait(min(left, 0.5))
            self.check()

    def sleep(self, seconds: float) -> None:
        self.sleep_until(self.pulse.earliest() + seconds)

    def require_calm(self, since: float) -> None:
        """`since` is on the monotonic clock."""
        if cause := self.pulse.upset_since(since):
            raise Behind(cause)
