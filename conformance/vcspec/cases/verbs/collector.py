"""What can happen to Jobs, and to the collector that watches them."""

from collections.abc import Iterable
from typing import Any, ClassVar, Literal

from pydantic import ValidationInfo, model_validator

from vcspec.cases.manifests import load_job
from vcspec.cases.values import Count, Name, Offset, Subject
from vcspec.cases.verbs.base import Level, Step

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


class _CollectorStep(Step):
    subjects = ("collector",)
    level: ClassVar[Level] = "cluster"


class _JobStep(_CollectorStep):
    shorthand = "job"

    job: Name

    def mentions(self) -> Iterable[str]:
        return [self.job]


class CreateJob(_JobStep):
    """Creates a Pending Job that never runs. An older Job of that name is first removed."""

    verb = "create_job"

    ttl: Count | None = None
    """`ttlSecondsAfterFinished`. In its place, `manifest: FILE` takes the TTL from a Job manifest
    beside the case or in `fixtures/manifests`."""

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

    def introduces(self) -> Iterable[str]:
        return [self.job]


class RunJob(_JobStep):
    """Creates a Job whose pod really runs, and goes on from the moment that it is Completed."""

    verb = "run_job"

    ttl: Count | None = None

    def introduces(self) -> Iterable[str]:
        return [self.job]


class SetPhase(_JobStep):
    """Writes the Job's phase. On `batch/v1`, Completed and Failed are the conditions."""

    verb = "set_phase"

    phase: Phase = "Completed"

    at: Offset | None = 0
    """The transition time from now (`-10m` backdates), cut to a whole second; null for none."""

    def needs(self, subject: Subject) -> Iterable[str]:
        yield self.verb
        if self.phase not in BATCH_PHASES:
            yield "volcano-phases"
        if self.phase not in ("Completed", "Failed", "Terminated"):
            yield "unfinished-phases"
        if self.at is None:
            yield "no-finish-time"


class SetTtl(_JobStep):
    """Changes the TTL, or with null removes it. Volcano's webhook would refuse this."""

    verb = "set_ttl"

    ttl: Count | None


class TouchJob(_JobStep):
    """Updates the Job in a way that has nothing to do with its TTL."""

    verb = "touch_job"


class DeleteJob(_JobStep):
    """Someone else deletes the Job, in the background."""

    verb = "delete_job"


class AddDependant(_JobStep):
    """Creates an object that the Job owns, with `blockOwnerDeletion`."""

    verb = "add_dependant"

    name: Name
    finalizer: bool = False

    def introduces(self) -> Iterable[str]:
        return [self.name]


class RemoveFinalizer(_CollectorStep):
    """Removes the finalizer from a Job or a dependant."""

    verb = "remove_finalizer"
    shorthand = "name"

    name: Name

    def mentions(self) -> Iterable[str]:
        return [self.name]


class Stop(_CollectorStep):
    """Switches the collector off. It loses all that it held in memory."""

    verb = "stop"


class FreezeCache(_CollectorStep):
    """Holds back the collector's watch events, so that its cache goes stale."""

    verb = "freeze_cache"
    level = "call"


class ThawCache(_CollectorStep):
    """Delivers the events held back, one at a time."""

    verb = "thaw_cache"
    level = "call"

    def needs(self, subject: Subject) -> Iterable[str]:
        return [FreezeCache.verb]


class StepClock(_CollectorStep):
    """Steps the collector's time of day, but not its timers. Model only."""

    verb = "step_clock"
    level = "call"
    shorthand = "by"

    by: Offset
