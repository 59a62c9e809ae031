"""Generated steps for admission."""

from collections.abc import Iterator
from typing import Any

from vcspec.cases.given import Given, Layers
from vcspec.cases.manifests import MINIMAL, load_job
from vcspec.cases.state import Reply
from vcspec.cases.verbs import Step, admission
from vcspec.generate.dice import Dice
from vcspec.generate.moves import Moves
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


class AdmissionMoves(Moves):
    subject = "admission"
    length = 20
    weights = {"queue": 2, "create": 5, "edit": 3}  # noqa: RUF012
    essential = frozenset(weights)
    hard_places = ("accepted", "refused")

    @classmethod
    def setting(cls, dice: Dice, offers: frozenset[str]) -> Given:
        layers = {}
        for layer in Layers.model_fields:
            can = [on for on in (True, False) if f"{'with' if on else 'without'}:{layer}" in offers]
            layers[layer] = dice.pick(can) if can else None
        return Given(admission=Layers(**layers))

    def queue(self, dice: Dice) -> Iterator[Step]:
        for name in [name for name in QUEUES if name not in self._generations][:1]:
            parent = dice.pick(("root", "team")) if name != "team" else "root"
            yield admission.AddQueue(
                queue=self._fresh(name), state=dice.pick(("Open", "Open", "Closed")), parent=parent
            )
            for queue in (name, parent):
                yield admission.AdmitJob(set={"queue": queue}, outcome="accepted")

    def create(self, dice: Dice) -> Iterator[Step]:
        changes: dict[str, Any] = {TTL: dice.pick(TTLS)} if not dice.one_in(4) else {}
        if dice.one_in(2):
            changes["queue"] = dice.pick(("root", *QUEUES))
        if dice.one_in(4):
            changes["tasks.0.template.spec.imagePullPolicy"] = "Always"
        yield admission.AdmitJob(set=changes, strict=dice.one_in(3), outcome="accepted")

    def edit(self, dice: Dice) -> Iterator[Step]:
        task = load_job(MINIMAL, None)["spec"]["tasks"][0] | {"name": "second"}
        edits = [*EDITS, ("tasks.1", task)]
        change = dict(dice.pick(edits) for _ in range(dice.pick((1, 1, 2))))
        stored = {TTL: 600} if dice.one_in(2) else {}
        yield admission.AdmitEdit(set=stored, change=change, outcome="accepted")

    def _reached(self, step: Step, reply: Reply) -> Iterator[str]:
        if "result" in reply:
            yield reply["result"]["outcome"]
