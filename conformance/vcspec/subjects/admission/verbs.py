"""Dry runs of creating and editing Volcano Jobs."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, cast

from pydantic import BeforeValidator, PrivateAttr, TypeAdapter, ValidationInfo, model_validator

from vcspec.base import Mismatch, Reply, Step, compare, manifests
from vcspec.base.values import Name
from vcspec.subjects.admission.state import AdmitResult
from vcspec.validation import Omittable
from vcspec.yamlfile import typed

Changes = Annotated[dict[str, Any], BeforeValidator(typed)]


class AddQueue(Step):
    """Creates a Volcano queue. `root`, and `default` under it, always exist and are Open."""

    shorthand = "queue"

    queue: Name
    state: Literal["Open", "Closed"] = "Open"
    parent: Name = "root"


class _Review(Step):
    result = TypeAdapter(AdmitResult)

    manifest: str = manifests.MINIMAL
    """A file beside the case, or in `fixtures/manifests`."""

    set: Changes = {}
    """Values by dotted path under `spec`, as in `tasks.0.replicas`. Quotes make a string."""

    outcome: Literal["accepted", "refused"]

    _arguments: dict[str, Any] = PrivateAttr()

    @model_validator(mode="after")
    def _load(self, info: ValidationInfo) -> Self:
        job = manifests.changed(manifests.load_job(self.manifest, info.context), self.set)
        self._arguments = self._arguments_for(job)
        return self

    @abstractmethod
    def _arguments_for(self, job: dict[str, Any]) -> dict[str, Any]: ...

    def message(self) -> dict[str, Any]:
        return {"verb": self.verb, **self._arguments}

    @classmethod
    def from_arguments(cls, arguments: dict[str, Any]) -> Self:
        step = cast(Self, cls.model_construct(outcome="accepted"))
        step._arguments = arguments
        return step

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        return compare("the Job is", self.outcome, reply["result"]["outcome"])


class AdmitJob(_Review):
    """Asks, as a dry run, to create a Job. A driver is sent the whole manifest, as `job`."""

    expectations = frozenset({"outcome", "ttl", "warned"})

    strict: bool = False
    """Ask for strict field validation."""

    ttl: int | None = None
    """The TTL that would be stored; null for none."""

    warned: Omittable[bool] = None
    """Whether the answer warns of an unknown field."""

    def _arguments_for(self, job: dict[str, Any]) -> dict[str, Any]:
        return {"job": job, "strict": self.strict}

    def mismatches(self, reply: Reply) -> Iterator[Mismatch]:
        yield from super().mismatches(reply)
        for field in sorted(self.model_fields_set & {"ttl", "warned"}):
            yield from compare(
                field, getattr(self, field), reply["result"].get(field, "not reported")
            )

    def expecting(self, result: dict[str, Any], in_full: bool) -> Step:
        step = super().expecting(result, in_full)
        if result["outcome"] == "refused":
            step.model_fields_set.difference_update({"ttl", "warned"} - result.keys())
        return step


class AdmitEdit(_Review):
    """Asks, as a dry run, to edit a stored Job. A driver is sent it as `old` and as `job`."""

    expectations = frozenset({"outcome"})

    change: Changes
    """The edit, written like `set`."""

    def _arguments_for(self, job: dict[str, Any]) -> dict[str, Any]:
        return {"old": job, "job": manifests.changed(job, self.change)}
