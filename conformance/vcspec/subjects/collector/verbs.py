"""What can happen to Jobs, and to the collector that watches them."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import ValidationInfo, model_validator

from vcspec.base import ANY_KIND, ObjectStep, Step
from vcspec.base.manifests import load_job
from vcspec.base.values import Count, Name, Offset

Phase = Literal[
    "Pending",
    "Running",
    "Completed",
    "Failed",
    "Terminated",
    "Restarting",
    "Completing",
    "Terminating",
    "Aborting",
    "Aborted",
]
BATCH_PHASES = ("Pending", "Running", "Completed", "Failed")  # batch/v1 has their like


class _JobStep(ObjectStep):
    shorthand = "job"

    job: Name


class CreateJob(_JobStep):
    """Creates a Pending Job that never runs. An older Job of that name is first removed."""

    creates = "Job"

    ttl: Count | None = None
    """`ttlSecondsAfterFinished`; null for none. In its place, `manifest: FILE` takes the TTL from a
    Job manifest beside the case or in `fixtures/manifests`."""

    finalizer: bool = False

    @model_validator(mode="before")
    @classmethod
    def _ttl_from_manifest(cls, raw: Any, info: ValidationInfo) -> Any:
        if not isinstance(raw, dict) or "manifest" not in raw:
            return raw
        if "ttl" in raw:
            raise ValueError("give ttl or manifest, not both")
        spec = load_job(str(raw["manifest"]), info.context)["spec"]
        rest = {key: value for key, value in raw.items() if key != "manifest"}
        return {**rest, "ttl": spec.get("ttlSecondsAfterFinished")}

    @classmethod
    def amend_schema(cls, schema: dict[str, Any]) -> None:
        schema["properties"]["manifest"] = {"type": "string"}  # read before the fields are
        schema["not"] = {"required": ["ttl", "manifest"]}


class RunJob(_JobStep):
    """Creates a Job whose pod really runs, and goes on from the moment that it is Completed."""

    creates = "Job"

    ttl: Count | None = None
    """Null for none."""


class SetPhase(_JobStep):
    """Writes the Job's phase. On `batch/v1`, Completed and Failed are the conditions."""

    phase: Phase = "Completed"

    at: Offset | None = 0
    """The transition time from now (`-10m` backdates), cut to a whole second; null for none."""

    def needs(self) -> Iterable[str]:
        yield self.verb
        if self.phase not in BATCH_PHASES:
            yield "volcano-phases"
        if self.phase not in ("Completed", "Failed", "Terminated"):
            yield "unfinished-phases"
        if self.at is None:
            yield "no-finish-time"


class SetTtl(_JobStep):
    """Changes the TTL. Volcano's webhook would refuse this."""

    ttl: Count | None
    """Null removes it."""


class TouchJob(_JobStep):
    """Updates the Job in a way that has nothing to do with its TTL."""


class DeleteJob(_JobStep):
    """Someone else deletes the Job, in the background."""


class AddDependant(_JobStep):
    """Creates an object that the Job owns, with `blockOwnerDeletion`."""

    creates = "dependant"

    name: Name
    finalizer: bool = False

    def introduces(self) -> Iterable[str]:
        return [self.name]


class RemoveFinalizer(ObjectStep):
    """Removes the finalizer from a Job or a dependant."""

    shorthand = "name"
    kind = ANY_KIND

    name: Name


class FreezeCache(Step):
    """Holds back the collector's watch events, so that its cache goes stale."""

    level = "call"


class ThawCache(Step):
    """Delivers the events held back, one at a time."""

    level = "call"
    comes_with = (FreezeCache.verb,)


class BreakWatch(Step):
    """Ends the collector's watch, and with it any `freeze_cache`."""

    level = "call"
    shorthand = "how"

    how: Literal["closed", "expired"] = "closed"
    """A `closed` watch can be resumed. An `expired` one loses the events held back, and its
    resumption is answered with 410 Gone, so the collector must list the Jobs again."""


class StepClock(Step):
    """Steps the collector's time of day, but not its timers. Model only."""

    level = "call"
    shorthand = "by"

    by: Offset
