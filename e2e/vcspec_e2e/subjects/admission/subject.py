"""Admission in a cluster, as all the cases of a run see it."""

from vcspec.target_api import DEFAULT_TTL, SUBJECTS, TargetError, job_manifests
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import ApiError
from vcspec_e2e.kube.resources import VOLCANO_JOBS, minor_of
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.admission.layers import OPT_OUTS, Layers
from vcspec_e2e.subjects.base import Controls, LiveSubject
from vcspec_reference.admission.admission import TTL

_CHECKS_FORMATS = 36  # from this release of Kubernetes on


def ttl_given_by_default(run: LiveRun, namespace: str) -> int | None:
    """Raises unless a plain Job is admitted: otherwise every "refused" would be met by accident."""
    spec = job_manifests.load_job(job_manifests.MINIMAL, None)["spec"]
    job = run.manifest(VOLCANO_JOBS, "plain", spec=spec)
    try:
        ttl: int | None = run.post(VOLCANO_JOBS.path(namespace), job, dryRun="All")["spec"].get(TTL)
    except ApiError as error:
        raise TargetError(f"the cluster admits not even a plain Job: {error}") from None
    return ttl


class Admission(LiveSubject):
    name = "admission"
    side_by_side = 3

    def __init__(self, run: LiveRun, layers: Layers, our_default_ttl: bool = False) -> None:
        """`our_default_ttl`: we have applied that policy, so it must come into force."""
        self.own_default_ttl = ttl_given_by_default(run, run.new_namespace())
        asking = run.new_namespace({labels.DEFAULT_TTL: "true"})
        missing = {}
        if self.own_default_ttl is not None:
            reason = f"the cluster gives Jobs a TTL of {self.own_default_ttl} s by default"
            missing["without:default_ttl"] = reason
        if not our_default_ttl and ttl_given_by_default(run, asking) != DEFAULT_TTL:
            missing["with:default_ttl"] = "the default-TTL policy is not in force"
        for layer in OPT_OUTS:
            if not layers.reaches_us(layer):
                cause = "skips our namespaces" if layers.selectors[layer] else "is not installed"
                missing[f"with:{layer}"] = f"Volcano's {layer} {cause}"
            if layers.reaches_us(layer, opting_out=True):
                missing[f"without:{layer}"] = f"Volcano's {layer} cannot be kept out"
        if "with:webhook" in missing:
            missing["add_queue"] = missing["with:webhook"]
        version = run.api.version
        lacking = "without" if minor_of(version) >= _CHECKS_FORMATS else "with"
        missing[f"{lacking}:formats"] = f"the API server is {version['gitVersion']}"
        offers = SUBJECTS[self.name].offers - {"without:crd"}
        super().__init__(run, Controls(missing=missing), offers)
