"""Which plugins want an event. The model has its own answer, which this one checks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

EVERYONE = "*"  # stands for whichever plugin rejected a pod, and for no gate


@dataclass(frozen=True)
class Version:
    """A pod, as the caller last described it."""

    priority: int = 0
    urgency: str | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    tolerations: int = 0
    affinity: Mapping[str, str] = field(default_factory=dict)
    scaled_down: bool = False
    claimed: bool = False


def _covering(event: str) -> list[str]:
    """The registrations that cover it."""
    resource, action = event.split("/")
    resources = [resource, *["Pod"] * resource.endswith("Pod")]
    actions = [action, "*", *["Update"] * action.startswith("Update")]
    return ["*/*", *(f"{r}/{a}" for r in resources for a in actions)]


def registered_for(given: Mapping[str, Any], event: str) -> bool:
    """Whether it is a wildcard, or any plugin has a hint for it, whatever that answers."""
    covering = _covering(event)
    return event == "*/*" or any(
        c in hints for hints in given["plugins"].values() for c in covering
    )


def wanting(given: Mapping[str, Any], event: str, own: bool) -> set[str]:
    """The plugins whose hints do not skip it, for a pod that it is about (`own`) or another."""
    if event == "*/*":
        return {EVERYONE}
    covering = _covering(event)
    answers = ("queue", "error", "match") if own else ("queue", "error")
    plugins = given["plugins"].items()
    return {name for name, hints in plugins if any(hints.get(c) in answers for c in covering)}


def wanting_update(given: Mapping[str, Any], old: Version, new: Version) -> set[str]:
    """The plugins that want this change of a pod's own. A queue may ignore one of status alone."""
    kinds = ["UpdatePodLabel"] * (old.labels != new.labels)
    kinds += ["UpdatePodToleration"] * (old.tolerations != new.tolerations)
    kinds += ["UpdatePodScaleDown"] * (old.scaled_down != new.scaled_down)
    kinds += ["UpdatePodGeneratedResourceClaim"] * (old.claimed != new.claimed)
    kinds = kinds or ["Update"] * (old != new)
    return {plugin for kind in kinds for plugin in wanting(given, f"Pod/{kind}", own=True)}


def has_affinity(version: Version | None, labels: Mapping[str, str]) -> bool:
    """Whether a pod is known to need the company of one with these labels."""
    wanted = version.affinity if version else {}
    return bool(wanted) and all(labels.get(key) == value for key, value in wanted.items())
