"""The kinds of object that the live targets touch."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

Object = dict[str, Any]


@dataclass(frozen=True)
class Resource:
    api_version: str
    plural: str
    kind: str

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    @property
    def root(self) -> str:
        return f"/{'apis' if self.group else 'api'}/{self.api_version}"

    def path(self, namespace: str | None = None, *names: str) -> str:
        scope = ["namespaces", namespace] if namespace else []
        return "/".join([self.root, *scope, self.plural, *names])

    def path_of(self, stored: Object, *subresource: str) -> str:
        metadata = stored["metadata"]
        return self.path(metadata.get("namespace"), metadata["name"], *subresource)

    def manifest(self, name: str, **fields: Any) -> Object:
        metadata = fields.pop("metadata", {}) | {"name": name}
        return {"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, **fields}


NAMESPACES = Resource("v1", "namespaces", "Namespace")
NODES = Resource("v1", "nodes", "Node")
PODS = Resource("v1", "pods", "Pod")
CONFIG_MAPS = Resource("v1", "configmaps", "ConfigMap")
DEPLOYMENTS = Resource("apps/v1", "deployments", "Deployment")
BATCH_JOBS = Resource("batch/v1", "jobs", "Job")
PRIORITY_CLASSES = Resource("scheduling.k8s.io/v1", "priorityclasses", "PriorityClass")
VOLCANO_JOBS = Resource("batch.volcano.sh/v1alpha1", "jobs", "Job")
VOLCANO_QUEUES = Resource("scheduling.volcano.sh/v1beta1", "queues", "Queue")
ACCESS_REVIEWS = Resource(
    "authorization.k8s.io/v1", "selfsubjectaccessreviews", "SelfSubjectAccessReview"
)
_ADMISSION = "admissionregistration.k8s.io/v1"
POLICIES = Resource(_ADMISSION, "validatingadmissionpolicies", "ValidatingAdmissionPolicy")
POLICY_BINDINGS = Resource(
    _ADMISSION, "validatingadmissionpolicybindings", "ValidatingAdmissionPolicyBinding"
)
MUTATING_POLICIES = Resource(_ADMISSION, "mutatingadmissionpolicies", "MutatingAdmissionPolicy")
WEBHOOKS = Resource(_ADMISSION, "validatingwebhookconfigurations", "ValidatingWebhookConfiguration")
MUTATING_WEBHOOKS = Resource(
    _ADMISSION, "mutatingwebhookconfigurations", "MutatingWebhookConfiguration"
)


def to_timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def from_timestamp(text: str) -> float:
    return datetime.fromisoformat(text).timestamp()


def minor_of(version: Object) -> int:
    """Of what /version answers, where a provider may write `34+`."""
    return int("".join(filter(str.isdigit, version["minor"])) or 0)


def condition(stored: Object, kind: str) -> Object:
    conditions = stored.get("status", {}).get("conditions") or []
    return next((found for found in conditions if found["type"] == kind), {})
