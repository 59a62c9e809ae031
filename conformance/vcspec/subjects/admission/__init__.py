"""What Volcano's CRD, policy and webhook let a Job be."""

from collections.abc import Iterator, Sequence

from vcspec.base import Given, Step, Subject, verbs_in
from vcspec.subjects.admission import adapter, moves, verbs
from vcspec.subjects.admission.state import AdmissionState
from vcspec_reference.rules import admission as guarantees
from vcspec_reference.rules.rule import rules_in


class Admission(Subject[AdmissionState]):
    name = code = "admission"
    volcano_only = True
    settings = {"admission"}

    steps = verbs_in(verbs)
    state_type = AdmissionState
    adapter = adapter.AdmissionAdapter
    moves = moves.AdmissionMoves
    rules = rules_in(guarantees)

    features = {
        f"{prefix}:{layer}": f"{words} is {state}"
        for layer, words in {
            "crd": "the schema of Volcano's Job CRD",
            "policy": "Volcano's Job admission policy",
            "webhook": "Volcano's Job webhook",
            "default_ttl": "a default TTL of 600 s",
            "formats": "the check of a CRD's number formats, new in Kubernetes 1.36,",
        }.items()
        for prefix, state in (("with", "in force"), ("without", "not in force"))
    }

    survival = "ADMIT-SURVIVES"
    requirement = "ADMIT-QUEUE"
    nearest = {"admit_job": "ADMIT-TTL-INTEGER", "admit_edit": "ADMIT-FROZEN-SPEC"}

    def needs(self, given: Given, steps: Sequence[Step]) -> Iterator[str]:
        for layer, wanted in given.admission:
            if wanted is not None:
                yield f"{'with' if wanted else 'without'}:{layer}"
