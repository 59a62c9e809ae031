"""What the cases of one run share: the connection, the watches, the clock, and ways to wait."""

import itertools
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from vcspec.target_api import TargetError
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.clock import Clock, poll
from vcspec_e2e.kube.informer import Informer, Observed
from vcspec_e2e.kube.resources import NAMESPACES, Object, Resource

# How admission refuses an object while its own caches have yet to see one that we just made.
_NOT_YET = ('namespaces "', "serviceaccount", "no PriorityClass", "status unknown for quota")
_INTERVAL = 0.025  # between looks at what the watches have brought, which ask the server nothing


@dataclass(eq=False)
class LiveRun:
    """Times are seconds on the server's clock, and durations are seconds."""

    api: Api
    tolerance: float
    skew: float  # by which a component's clock may be ahead of the server's
    timeout: float  # for start-up, and for what is not under test
    same_clock: bool = False
    check_processes: Callable[[], None] = lambda: None  # asked at every look
    check_components: Callable[[], None] = lambda: None  # asks the server, so only for a verdict
    failed: bool = False  # a case did
    broke: bool = False  # a case could not be run
    unresponsive: str | None = None  # a component that left a probe unanswered

    def __post_init__(self) -> None:
        self.id = secrets.token_hex(4)
        self.clock = Clock(self.api, self.same_clock)
        self._serial = itertools.count(1)
        self._informers: dict[Resource, Informer] = {}
        self._informers_lock = threading.Lock()

    def check(self) -> None:
        if self.clock.stopped.is_set():
            raise TargetError("the run was stopped")
        self.check_processes()
        if self.clock.failure:
            raise TargetError(str(self.clock.failure))

    def new_name(self) -> str:
        return f"{labels.PREFIX}{self.id}-{next(self._serial)}"

    def new_namespace(self, extra_labels: dict[str, str] | None = None) -> str:
        name = self.new_name()
        self.create(NAMESPACES, None, name, metadata={"labels": extra_labels or {}})
        return name

    def manifest(self, resource: Resource, name: str, /, **fields: Any) -> Object:
        manifest = resource.manifest(name, **fields)
        metadata = manifest["metadata"]
        metadata["labels"] = {**metadata.get("labels", {}), labels.RUN: self.id}
        return manifest

    def create(self, resource: Resource, namespace: str | None, name: str, **fields: Any) -> Object:
        return self.post(resource.path(namespace), self.manifest(resource, name, **fields))

    def post(self, path: str, manifest: Object, **query: str) -> Object:
        give_up = time.monotonic() + self.timeout
        while True:
            self.check()
            try:
                return self.api.request("POST", path, manifest, **query).body
            except ApiError as error:
                if time.monotonic() > give_up or not any(w in error.message for w in _NOT_YET):
                    raise
            time.sleep(_INTERVAL)

    def create_canary(self, resource: Resource, **fields: Any) -> Object:
        """An object that belongs to no case, made to see whether it is heard of."""
        return self.create(resource, self._canary_namespace, self.new_name(), **fields)

    @cached_property
    def _canary_namespace(self) -> str:
        return self.new_namespace()

    def informer(self, resource: Resource) -> Informer:
        with self._informers_lock:
            if resource not in self._informers:
                selector = f"{labels.RUN}={self.id}"
                self._informers[resource] = Informer(self.api, resource, selector, self.clock)
            return self._informers[resource]

    def observed(self, resource: Resource, stored: Object) -> Observed:
        """As the watch last showed it, or as it was created if the watch has yet to."""
        return self.informer(resource).by_uid.get(stored["metadata"]["uid"]) or Observed(stored)

    def wait(self, done: Callable[[], object], seconds: float, interval: float = _INTERVAL) -> bool:
        def checked() -> object:
            self.check()
            return done()

        return poll(checked, seconds, interval)

    def sleep_until(self, moment: float) -> None:
        while (left := moment - self.clock.earliest()) > 0:
            self.clock.stopped.wait(min(left, 0.5))
            self.check()

    def sleep(self, seconds: float) -> None:
        self.sleep_until(self.clock.earliest() + seconds)
