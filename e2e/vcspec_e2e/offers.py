"""What a cluster has installed, and so what it offers to cases."""

from dataclasses import dataclass

from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.resources import POLICIES, POLICY_BINDINGS, VOLCANO_JOBS, WEBHOOKS, Object
from vcspec_e2e.subjects.collector.jobs import JobKind
from vcspec_reference.profiles import PROFILES

PODS_ONLY = frozenset({"submit_pod", "edit_pod", "remove_pod", "priorities"})
NODES = frozenset({"add_node", "remove_node"})
_JOB_VERBS = frozenset(
    {"create_job", "set_phase", "touch_job", "delete_job", "add_dependant", "remove_finalizer"}
)


@dataclass(frozen=True)
class Admission:
    """The layers that Volcano Jobs pass through."""

    crd: bool
    policy: bool
    webhook: bool

    @classmethod
    def of(cls, api: Api) -> "Admission":
        if not api.serves(VOLCANO_JOBS):
            return cls(crd=False, policy=False, webhook=False)
        bound = {
            binding["spec"]["policyName"]
            for binding in api.items(POLICY_BINDINGS)
            if "Deny" in binding["spec"]["validationActions"]
        }
        policy = any(
            _names_jobs(policy["spec"]["matchConstraints"].get("resourceRules"))
            for policy in api.items(POLICIES)
            if policy["metadata"]["name"] in bound
        )
        webhook = any(
            _names_jobs(webhook.get("rules"))
            for configuration in api.items(WEBHOOKS)
            for webhook in configuration.get("webhooks") or []
        )
        return cls(crd=True, policy=policy, webhook=webhook)

    def in_force(self) -> list[str]:
        return [layer for layer, present in vars(self).items() if present]

    def offers(self) -> frozenset[str]:
        layers = (f"{'with' if on else 'without'}:{layer}" for layer, on in vars(self).items())
        return frozenset({"admit_job", "admit_edit", *layers, *["add_queue"] * self.webhook})


def _names_jobs(rules: list[Object] | None) -> bool:
    """By name: a rule for every group belongs to a general policy engine, not to Volcano."""
    return any(
        VOLCANO_JOBS.group in rule.get("apiGroups", []) and "jobs" in rule.get("resources", [])
        for rule in rules or []
    )


def of_collector(jobs: JobKind, admission: Admission) -> frozenset[str]:
    frozen = admission.webhook and jobs.resource == VOLCANO_JOBS
    return _JOB_VERBS | jobs.offers | (frozenset() if frozen else {"set_ttl"})


def profile(jobs: JobKind, version: Object) -> str:
    """For Kubernetes, the nearest release that has a profile."""
    if jobs.resource == VOLCANO_JOBS:
        return "volcano"
    minor = int("".join(filter(str.isdigit, version["minor"])) or 0)
    upstream = [name for name in PROFILES if name.startswith("kubernetes-")]
    return min(upstream, key=lambda name: abs(int(name.rpartition(".")[2]) - minor))
