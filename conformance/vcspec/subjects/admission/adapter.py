"""Puts Jobs to the admission model."""

from vcspec.base import DEFAULT_TTL, Adapter, Among, Setup
from vcspec.subjects.admission import verbs
from vcspec.subjects.admission.state import AdmissionState, AdmitResult
from vcspec_reference.admission.admission import Admission, Queue


class AdmissionAdapter(Adapter[AdmissionState]):
    """A layer that the case leaves open is off."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        layers = setup.given.admission
        self._queues = {"root": Queue(), "default": Queue(parent="root")}
        self._admission = Admission(
            schema=bool(layers.crd),
            policy=bool(layers.policy),
            webhook=bool(layers.webhook),
            formats=bool(layers.formats),
            default_ttl=DEFAULT_TTL if layers.default_ttl else None,
            queues=self._queues,
        )

    def _state(self, among: Among) -> AdmissionState:
        return {}

    def add_queue(self, step: verbs.AddQueue) -> None:
        self._queues[step.queue] = Queue(step.state, step.parent)

    def admit_job(self, step: verbs.AdmitJob) -> AdmitResult:
        request = step.message()
        review = self._admission.create(request["job"], strict=request["strict"])
        if review.refusals:
            return {"outcome": "refused"}
        return {"outcome": "accepted", "ttl": review.ttl, "warned": bool(review.warnings)}

    def admit_edit(self, step: verbs.AdmitEdit) -> AdmitResult:
        request = step.message()
        review = self._admission.update(request["old"], request["job"])
        return {"outcome": "refused" if review.refusals else "accepted"}
