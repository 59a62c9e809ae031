"""What a watch has shown of one run's objects, those that are gone included."""

import threading
from dataclasses import dataclass

from vcspec.target_api import TargetError
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.pulse import Pulse
from vcspec_e2e.kube.resources import Object, Resource, from_timestamp


@dataclass(frozen=True)
class Sighting:
    latest: Object
    gone: bool = False
    deleted_by: float | None = None
    """Its deletion had begun by this time on the server's clock."""


class Mirror:
    def __init__(self, api: Api, resource: Resource, selector: str, pulse: Pulse) -> None:
        self._api = api
        self._resource = resource
        self._selector = selector
        self._pulse = pulse
        self._stopped = threading.Event()
        self.by_uid: dict[str, Sighting] = {}
        self.failure: TargetError | None = None
        self._version = self._list()
        threading.Thread(target=self._run, daemon=True).start()

    def close(self) -> None:
        self._stopped.set()

    def _run(self) -> None:
        try:
            while not self._stopped.is_set():
                self._follow()
        except TargetError as error:
            self.failure = error

    def _follow(self) -> None:
        try:
            for event in self._api.watch(self._resource, self._selector, self._version):
                if self._stopped.is_set():
                    return
                self._version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] != "BOOKMARK":
                    self._record(event["object"], gone=event["type"] == "DELETED")
        except TargetError as error:
            if isinstance(error, ApiError) and error.status in (401, 403):
                raise
            # A list recovers the state but not the history, so what ran meanwhile is run again.
            cause = f"a watch was dropped ({error})"
            self._pulse.upset(cause)
            if not self._stopped.wait(0.2):
                self._version = self._list()
                self._pulse.upset(cause)
        else:
            self._stopped.wait(0.05)

    def _list(self) -> str:
        listing = self._api.get(self._resource.path(), labelSelector=self._selector)
        present = {item["metadata"]["uid"]: item for item in listing.get("items") or []}
        for uid, sighting in list(self.by_uid.items()):
            if uid not in present:
                self._record(sighting.latest, gone=True)
        for item in present.values():
            self._record(item, gone=False)
        return str(listing["metadata"]["resourceVersion"])

    def _record(self, stored: Object, gone: bool) -> None:
        metadata = stored["metadata"]
        known = self.by_uid.get(metadata["uid"])
        bounds = [known.deleted_by] if known and known.deleted_by else []
        if stamp := metadata.get("deletionTimestamp"):
            # Cut to a whole second, as deadlines are: it proves "early" however late we read it.
            bounds.append(from_timestamp(stamp) + 0.999)
        if stamp or gone:
            bounds.append(self._pulse.latest())
        self.by_uid[metadata["uid"]] = Sighting(stored, gone, min(bounds, default=None))
