"""Admission of Volcano Jobs: the CRD's schema, the admission policy, the webhook, a default TTL.

Only the rules that bear on the TTL, the queue and later edits are modelled.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

Manifest = Mapping[str, Any]

TTL = "ttlSecondsAfterFinished"
MAX_TTL = 2**31 - 1
# The fields of a container that are most often put on the pod by mistake.
CONTAINER_FIELDS = ("args", "command", "env", "image", "imagePullPolicy", "ports", "volumeMounts")


@dataclass(frozen=True)
class Queue:
    state: str = "Open"
    parent: str | None = None


@dataclass(frozen=True)
class Review:
    refusals: list[str]
    warnings: list[str] = field(default_factory=list)
    ttl: int | None = None  # as it would be stored


@dataclass(kw_only=True)
class Admission:
    """The layers in force. With `queues` unknown (None), only `root` is known to be refused.
    (ADMIT-LAYERS)"""

    schema: bool
    policy: bool
    webhook: bool
    default_ttl: int | None
    queues: dict[str, Queue] | None
    formats: bool = False  # the API server holds numbers to the formats in the schema

    def create(self, job: Manifest, *, strict: bool) -> Review:
        """A Job is stored unless a layer refuses it, with the default TTL if it has none; an
        unknown field refuses it only if `strict`. (ADMIT-STRICT-FIELDS, ADMIT-DEFAULT-TTL)"""
        spec = job["spec"]
        refusals = list(self._ttl_refusals(spec.get(TTL)))
        unknown = list(_misplaced_fields(spec)) if self.schema else []
        if self.webhook:
            refusals += self._queue_refusals(spec.get("queue") or "default")
        if strict:
            refusals += unknown
        if refusals:
            return Review(refusals)
        return Review([], unknown, self.default_ttl if spec.get(TTL) is None else int(spec[TTL]))

    def update(self, old: Manifest, new: Manifest) -> Review:
        """The policy freezes the queue and the number of tasks, and the webhook all that is not
        editable. (ADMIT-POLICY-FROZEN, ADMIT-FROZEN-SPEC)"""
        before, after = old["spec"], new["spec"]
        refusals = list(self._ttl_refusals(after.get(TTL)))
        if self.policy and before.get("queue") != after.get("queue"):
            refusals.append("the queue cannot change")
        if self.policy and len(before["tasks"]) != len(after["tasks"]):
            refusals.append("the number of tasks cannot change")
        if self.webhook and _frozen_part(before) != _frozen_part(after):
            refusals.append("only minAvailable, priorityClassName and task sizes can change")
        return Review(refusals)

    def _ttl_refusals(self, ttl: object) -> Iterator[str]:
        """A TTL is a whole number, at least 0, and fits 32 bits wherever that is checked.
        (ADMIT-TTL-INTEGER, ADMIT-TTL-MINIMUM, ADMIT-TTL-INT32, ADMIT-SURVIVES)"""
        if ttl is None:
            return
        if isinstance(ttl, bool) or not isinstance(ttl, int | float) or ttl % 1:
            yield f"{TTL} must be an integer"
        elif ttl < 0 and (self.schema or self.policy):
            yield f"{TTL} must be at least 0"
        elif ttl > MAX_TTL and (self.webhook or (self.schema and self.formats)):
            yield f"{TTL} must be at most {MAX_TTL}"

    def _queue_refusals(self, name: str) -> Iterator[str]:
        """A Job's queue exists, is Open, is not root and has no children. (ADMIT-QUEUE)"""
        if name == "root":
            yield "the root queue takes no Jobs"
        elif self.queues is None:
            return
        elif name not in self.queues:
            yield f"queue {name} does not exist"
        elif self.queues[name].state != "Open":
            yield f"queue {name} is not Open"
        elif any(queue.parent == name for queue in self.queues.values()):
            yield f"queue {name} has child queues"


def _misplaced_fields(spec: Manifest) -> Iterator[str]:
    """A container's field on a pod is unknown to the schema. (ADMIT-STRICT-FIELDS)"""
    for index, task in enumerate(spec.get("tasks") or []):
        pod = (task.get("template") or {}).get("spec") or {}
        for name in CONTAINER_FIELDS:
            if name in pod:
                yield f"unknown field spec.tasks[{index}].template.spec.{name}"


def _frozen_part(spec: Manifest) -> dict[str, Any]:
    """All of a spec is frozen but minAvailable, priorityClassName, task sizes and the names of the
    claims that it has made for it. (ADMIT-EDITABLE, ADMIT-FROZEN-SPEC)"""
    tasks = [_without(task, "replicas", "minAvailable") for task in spec["tasks"]]
    frozen = _without(spec, "minAvailable", "priorityClassName") | {"tasks": tasks}
    return frozen | {"volumes": [as_submitted(volume) for volume in spec.get("volumes") or []]}


def as_submitted(volume: Any) -> Any:
    """A claim that is made for a Job gets its name later, in an edit. (ADMIT-FROZEN-SPEC)"""
    own_claim = isinstance(volume, Mapping) and volume.get("volumeClaim") is not None
    return _without(volume, "volumeClaimName") if own_claim else volume


def _without(fields: Manifest, *names: str) -> dict[str, Any]:
    """A null field is an absent one."""
    return {key: value for key, value in fields.items() if key not in names and value is not None}
