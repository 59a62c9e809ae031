"""The version to hold a cluster to."""

from vcspec_e2e.kube.resources import VOLCANO_JOBS, Object, minor_of
from vcspec_e2e.subjects.collector.jobs import JobKind
from vcspec_reference.profiles import PROFILES, Profile


def profile_for(jobs: JobKind, version: Object) -> Profile:
    """For Kubernetes, the nearest release that has a profile."""
    if jobs.resource == VOLCANO_JOBS:
        return PROFILES["volcano"].without_defects()
    minor = minor_of(version)
    upstream = [name for name in PROFILES if name.startswith("kubernetes-")]
    nearest = min(upstream, key=lambda name: abs(int(name.rpartition(".")[2]) - minor))
    return PROFILES[nearest].without_defects()
