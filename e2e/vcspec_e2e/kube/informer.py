"""What a watch has shown of one run's objects, those that are gone included."""

from dataclasses import dataclass

from vcspec.target_api import TargetError
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.clock import Clock
from vcspec_e2e.kube.resources import Object, Resource, from_timestamp


@dataclass(frozen=True)
class Observed:
    latest: Object
    gone: float | None = None  # by this time
    deleted_by: float | None = None
    """Its deletion had begun by this time on the server's clock."""
    status_by: float | None = None  # it had its present status by this time


class Informer:
    def __init__(self, api: Api, resource: Resource, selector: str, clock: Clock) -> None:
        self._api, self._resource, self._selector, self._clock = api, resource, selector, clock
        self.by_uid: dict[str, Observed] = {}
        self._version = self._list()
        clock.every(0.05, self._follow)

    def _follow(self) -> None:
        try:
            for event in self._api.watch(self._resource, self._selector, self._version):
                if self._clock.stopped.is_set():
                    return
                self._version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] != "BOOKMARK":
                    self._record(event["object"], gone=event["type"] == "DELETED")
        except TargetError as error:
            if isinstance(error, ApiError) and error.status in (401, 403):
                raise
            # A list recovers the state but not the history, so what ran meanwhile is run again.
            cause = f"a watch was dropped ({error})"
            self._clock.upset(cause)
            if not self._clock.stopped.wait(0.2):
                self._version = self._list()
                self._clock.upset(cause)

    def _list(self) -> str:
        listing = self._api.get(self._resource.path(), labelSelector=self._selector)
        present = {item["metadata"]["uid"]: item for item in listing.get("items") or []}
        for uid, observed in list(self.by_uid.items()):
            if uid not in present:
                self._record(observed.latest, gone=True)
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
            bounds.append(self._clock.latest())
        gone_by, deleted_by = self._clock.latest() if gone else None, min(bounds, default=None)
        same = known and known.latest.get("status") == stored.get("status")
        status_by = known.status_by if known and same else self._clock.latest()
        self.by_uid[metadata["uid"]] = Observed(stored, gone_by, deleted_by, status_by)
