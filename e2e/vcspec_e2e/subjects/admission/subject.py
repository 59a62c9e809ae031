"""Admission in a cluster, as all the cases of a run see it."""

from vcspec.target_api import DEFAULT_TTL, Scenario, needs
from vcspec_e2e import labels
from vcspec_e2e.kube.resources import minor_of
from vcspec_e2e.run import LiveRun
from vcspec_e2e.subjects.admission.attempt import AdmissionAttempt, ttl_given_by_default
from vcspec_e2e.subjects.admission.layers import WAYS_OUT, Layers
from vcspec_e2e.subjects.base import LiveSubject, first_reason

_CHECKS_FORMATS = 36  # from this release of Kubernetes on


class Admission(LiveSubject):
    side_by_side = 3

    def __init__(self, run: LiveRun, layers: Layers, our_default_ttl: bool = False) -> None:
        """`our_default_ttl`: we have applied that policy, so it must come into force."""
        self._run = run
        self.probes = []
        self.own_default_ttl = ttl_given_by_default(run, run.new_namespace())
        asking = run.new_namespace({labels.DEFAULT_TTL: "true"})
        self._missing = {}
        if self.own_default_ttl is not None:
            reason = f"the cluster gives Jobs a TTL of {self.own_default_ttl} s by default"
            self._missing["without:default_ttl"] = reason
        if not our_default_ttl and ttl_given_by_default(run, asking) != DEFAULT_TTL:
            self._missing["with:default_ttl"] = "the default-TTL policy is not in force"
        for layer in WAYS_OUT:
            if not layers.reaches_us(layer):
                cause = "skips our namespaces" if layers.selectors[layer] else "is not installed"
                self._missing[f"with:{layer}"] = f"Volcano's {layer} {cause}"
            if layers.reaches_us(layer, opting_out=True):
                self._missing[f"without:{layer}"] = f"Volcano's {layer} cannot be kept out"
        if "with:webhook" in self._missing:
            self._missing["add_queue"] = self._missing["with:webhook"]
        version = run.api.get("/version")
        lacking = "without" if minor_of(version) >= _CHECKS_FORMATS else "with"
        self._missing[f"{lacking}:formats"] = f"the API server is {version['gitVersion']}"
        switched = (*WAYS_OUT, "default_ttl", "formats")
        both = [f"{side}:{layer}" for side in ("with", "without") for layer in switched]
        offers = {"admit_job", "admit_edit", "add_queue", "with:crd", *both}
        self.offers = frozenset(offers - self._missing.keys())

    def why_not(self, scenario: Scenario) -> str | None:
        return first_reason(self._missing, needs(scenario))

    def attempt(self, scenario: Scenario, lead: int) -> AdmissionAttempt:
        return AdmissionAttempt(self._run, scenario)
