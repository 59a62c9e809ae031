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
    about: str | None = None  # the UID of the pod that the event's object concerns

    @property
    def wildcard(self) -> bool:
        return self.resource == ANY

    def matches(self, registered: str) -> bool:
        """QUEUE-EVENT-MATCH: a broad registration covers a narrow event, never the reverse."""
        resource, action = registered.split("/")
        return (
            resource in (ANY, self.resource)
            or (resource == "Pod" and self.resource.endswith("Pod"))
        ) and (
            action in (ANY, self.action)
            or (action == "Update" and self.action.startswith("Update"))
        )


class Wake(IntEnum):
    NO = 0
    AFTER_BACKOFF = 1
    AT_ONCE = 2


def registered_for(event: Event, hints: Hints, plugin: str) -> bool:
    return any(map(event.matches, hints[plugin]))


def wake_for(queued: QueuedPod, event: Event, hints: Hints) -> Wake:
    """QUEUE-HINT-OWN, QUEUE-HINT-ERROR, QUEUE-HINT-PENDING, QUEUE-WILDCARD"""
    if event.wildcard:
        return Wake.AFTER_BACKOFF if event.about in (None, queued.pod.uid) else Wake.NO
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
    """One event for each kind of change that plugins can ask for, or else a general one."""
    actions = []
    if old.labels != new.labels:
        actions.append("UpdatePodLabel")
    if old.tolerations != new.tolerations:
        actions.append("UpdatePodToleration")
    return [Event("UnscheduledPod", action, new.uid) for action in actions or ["Update"]]


def cares_about(queued: QueuedPod, assigned: Pod) -> bool:
    """QUEUE-ASSIGNED-POD: whether placing `assigned` could make room for this pod."""
    if queued.pod.namespace != assigned.namespace:
        return False
    wanted = queued.pod.affinity.items()
    return "PodTopologySpread" in queued.rejectors or bool(
        wanted and wanted <= assigned.labels.items()
    )
