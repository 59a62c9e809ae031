"""Cluster events, and what the plugins' hints make of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from vcspec_reference.queue.pods import Pod, QueuedPod

ANY = "*"

# plugin -> "Resource/Action" that it registered for -> "queue", "skip", "error" or "match"
Hints = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True, slots=True)
class Event:
    resource: str
    action: str
    about: str | None = None  # the UID of the event's object

    @property
    def wildcard(self) -> bool:
        return self.resource == ANY

    def matches(self, registered: str) -> bool:
        """A broad registration covers a narrow event, never the reverse. (QUEUE-EVENT-MATCH)"""
        resource, action = registered.split("/")
        any_pod = resource == "Pod" and self.resource.endswith("Pod")
        any_update = action == "Update" and self.action.startswith("Update")
        of_resource = resource in (ANY, self.resource) or any_pod
        return of_resource and (action in (ANY, self.action) or any_update)

    def matches_any(self, registered: Mapping[str, str]) -> bool:
        """A plugin wants an event if any of its registrations covers it."""
        return any(map(self.matches, registered))


WILDCARD = Event(ANY, ANY)


class Wake(IntEnum):
    NO = 0
    AFTER_BACKOFF = 1
    AT_ONCE = 2


def wake_for(queued: QueuedPod, event: Event, hints: Hints) -> Wake:
    """A wildcard wakes a pod, and so does a hint of its own rejectors that does not skip: at once
    if that rejector is pending. (QUEUE-WILDCARD, QUEUE-HINT-OWN, QUEUE-HINT-ERROR,
    QUEUE-HINT-PENDING, QUEUE-NO-HINT-MAP)"""
    if event.wildcard:
        return Wake.AFTER_BACKOFF if event.about in (None, queued.pod.uid) else Wake.NO
    if not queued.pod.has_hints:
        return Wake.AFTER_BACKOFF
    in_favour = {
        plugin
        for plugin in queued.all_rejectors
        for registered, answer in hints.get(plugin, {}).items()
        if event.matches(registered)
        and (event.about == queued.pod.uid if answer == "match" else answer != "skip")
    }
    if in_favour & queued.pending:
        return Wake.AT_ONCE
    return Wake.AFTER_BACKOFF if in_favour else Wake.NO


def update_events(old: Pod, new: Pod) -> list[Event]:
    """An update is one event for each kind of change that plugins can ask for, or else a general
    one. (QUEUE-UPDATE-PARKED)"""
    changes = {
        "UpdatePodLabel": old.labels != new.labels,
        "UpdatePodScaleDown": new.scaled_down and not old.scaled_down,
        "UpdatePodToleration": old.tolerations != new.tolerations,
        "UpdatePodGeneratedResourceClaim": old.claimed != new.claimed,
    }
    actions = [action for action, changed in changes.items() if changed]
    return [Event("UnscheduledPod", action, new.uid) for action in actions or ["Update"]]


def cares_about(queued: QueuedPod, assigned: Pod) -> bool:
    """A pod cares about one of its namespace that it must run near, or spread from.
    (QUEUE-ASSIGNED-POD)"""
    if queued.pod.namespace != assigned.namespace:
        return False
    wanted = queued.pod.affinity.items()
    must_be_near = bool(wanted) and wanted <= assigned.labels.items()
    return must_be_near or "PodTopologySpread" in queued.rejectors
