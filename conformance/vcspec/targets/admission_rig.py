"""Puts Jobs to the admission model."""

from typing import Any

from vcspec.cases.given import DEFAULT_TTL, Given
from vcspec.cases.state import State
from vcspec.cases.verbs import admission as verbs
from vcspec_reference.admission.admission import Admission, Queue


class AdmissionRig:
    """Each verb is the method of its name. A layer that the case leaves open is off."""

    def __init__(self, given: Given) -> None:
        layers = given.admission
        self._queues = {"root": Queue(), "default": Queue(parent="root")}
        self._admission = Admission(
            schema=bool(layers.crd),
            policy=bool(layers.policy),
            webhook=bool(layers.webhook),
            default_ttl=DEFAULT_TTL if layers.default_ttl else None,
            queues=self._queues,
        )

    def next_tick(self) -> None:
        """Admission has no timers."""

    def settle(self) -> None:
        """Nor anything to settle."""

    def state(self) -> State:
        return {}

    def add_queue(self, step: verbs.AddQueue) -> None:
        self._queues[step.queue] = Queue(step.state, step.parent)

    def admit_job(self, step: verbs.AdmitJob) -> dict[str, Any]:
        request = step.message()
        review = self._admission.create(request["job"], strict=request["strict"])
        if review.refusals:
            return {"outcome": "refused"}
        return {"outcome": "accepted", "ttl": review.ttl, "warned": bool(review.warnings)}

    def admit_edit(self, step: verbs.AdmitEdit) -> dict[str, Any]:
        request = step.message()
        review = self._admission.update(request["old"], request["job"])
        return {"outcome": "refused" if review.refusals else "accepted"}
