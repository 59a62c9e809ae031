"""Generated steps for admission."""

from collections.abc import Iterator
from typing import Any

from vcspec.base import Draw, Given, Layers, Moves, Step
from vcspec.base.manifests import MINIMAL, load_job
from vcspec.subjects.admission import verbs
from vcspec.subjects.admission.state import AdmissionState
from vcspec_reference.admission.admission import MAX_TTL, TTL

QUEUES = ("team", "batch")
TTLS = (None, 0, 1, 600, MAX_TTL, MAX_TTL + 1, -1, "600", 1.5, 600.0, True)
# Each keeps the Job valid in the ways that the model does not judge.
EDITS: tuple[tuple[str, Any], ...] = (
    (TTL, 5),
    (TTL, 600),
    (TTL, -1),
    ("minAvailable", 2),
    ("priorityClassName", "high"),
    ("tasks.0.replicas", 3),
    ("tasks.0.minAvailable", 2),
    ("queue", "team"),
    ("maxRetry", 7),
    ("tasks.0.template.spec.containers.0.image", "other"),
)
_MISPLACED = {"tasks.0.template.spec.imagePullPolicy": "Always"}
_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}


class AdmissionMoves(Moves[AdmissionState]):
    # A layer that is left out may or may not be in force, and a manifest may lie beside its case.
    simplifiable = False
    needs = frozenset({"admit_job"})
    length = 20
    weights = {"queue": 2, "create": 5, "edit": 3, "twins": 1, "misplace": 1, "name_claim": 1}
    essential = frozenset(weights)

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        layers = {}
        for layer in Layers.model_fields:
            can = [on for on in (True, False) if f"{'with' if on else 'without'}:{layer}" in offers]
            layers[layer] = draw.pick(can) if can else None
        return Given(admission=Layers(**layers))

    def queue(self, draw: Draw) -> Iterator[Step]:
        for name in [name for name in QUEUES if name not in self._generations][:1]:
            parent = draw.pick(("root", "team")) if name != "team" else "root"
            yield verbs.AddQueue(
                queue=self._fresh(name), state=draw.pick(("Open", "Open", "Closed")), parent=parent
            )
            for queue in (name, parent):
                yield verbs.AdmitJob(set={"queue": queue}, outcome="accepted")

    def create(self, draw: Draw) -> Iterator[Step]:
        changes: dict[str, Any] = {TTL: draw.pick(TTLS)} if not draw.one_in(4) else {}
        if draw.one_in(2):
            changes["queue"] = draw.pick(("root", *QUEUES))
        if draw.one_in(4):
            changes |= _MISPLACED
        yield verbs.AdmitJob(set=changes, strict=draw.one_in(3), outcome="accepted")

    def twins(self, draw: Draw) -> Iterator[Step]:
        """Jobs that differ only in their TTL, so that nothing else can be why one is refused."""
        for ttl in (None, *draw.some(TTLS, 3)):
            yield verbs.AdmitJob(set={TTL: ttl}, outcome="accepted")

    def misplace(self, draw: Draw) -> Iterator[Step]:
        """An unknown field is all that is wrong."""
        yield verbs.AdmitJob(set=_MISPLACED, strict=draw.one_in(2), outcome="accepted")

    def name_claim(self, draw: Draw) -> Iterator[Step]:
        own, named = dict[str, Any](volumeClaim=_CLAIM), {"volumeClaimName": "shared"}
        stored = {"volumes": [{"mountPath": "/data", **draw.pick((own, named, own | named))}]}
        change = {"volumes.0.volumeClaimName": "named"}
        yield verbs.AdmitEdit(set=stored, change=change, outcome="accepted")

    def edit(self, draw: Draw) -> Iterator[Step]:
        task = load_job(MINIMAL, None)["spec"]["tasks"][0] | {"name": "second"}
        edits = [*EDITS, ("tasks.1", task)]
        change = dict(draw.pick(edits) for _ in range(draw.pick((1, 1, 2))))
        stored = {TTL: 600} if draw.one_in(2) else {}
        yield verbs.AdmitEdit(set=stored, change=change, outcome="accepted")
