"""The layers of admission that Volcano Jobs pass through in a cluster."""

from dataclasses import dataclass

from vcspec_e2e import labels
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.resources import POLICIES, POLICY_BINDINGS, VOLCANO_JOBS, WEBHOOKS, Object
from vcspec_e2e.kube.selectors import selects

WAYS_OUT = {"policy": labels.NO_POLICY, "webhook": labels.NO_WEBHOOK}


@dataclass(frozen=True)
class Layers:
    crd: bool
    selectors: dict[str, list[list[Object]]]
    """For each policy and webhook that names Jobs, all that must select a Job for it."""

    @classmethod
    def of(cls, api: Api) -> "Layers":
        if not api.serves(VOLCANO_JOBS):
            return cls(False, {layer: [] for layer in WAYS_OUT})
        policies = {
            policy["metadata"]["name"]: policy["spec"]["matchConstraints"]
            for policy in api.items(POLICIES)
            if _names_jobs(policy["spec"]["matchConstraints"].get("resourceRules"))
            and not policy["metadata"]["name"].startswith(labels.PREFIX)
        }
        bound = [
            [policies[binding["policyName"]], binding.get("matchResources", {})]
            for binding in (found["spec"] for found in api.items(POLICY_BINDINGS))
            if "Deny" in binding["validationActions"] and binding["policyName"] in policies
        ]
        hooks = [hook for found in api.items(WEBHOOKS) for hook in found.get("webhooks") or []]
        webhooks = [[hook] for hook in hooks if _names_jobs(hook.get("rules"))]
        return cls(True, {"policy": bound, "webhook": webhooks})

    def installed(self) -> list[str]:
        return ["crd"] * self.crd + [layer for layer, found in self.selectors.items() if found]

    def reaches_us(self, layer: str, opting_out: bool = False) -> bool:
        """Whether it judges the Jobs in a namespace of ours."""
        ours = {labels.RUN: "any"}
        namespace = ours | {"kubernetes.io/metadata.name": f"{labels.PREFIX}any"}
        namespace |= {WAYS_OUT[layer]: "true"} if opting_out else {}
        return any(
            all(
                selects(match.get("namespaceSelector"), namespace)
                and selects(match.get("objectSelector"), ours)
                for match in matches
            )
            for matches in self.selectors[layer]
        )


def _names_jobs(rules: list[Object] | None) -> bool:
    """By name: a rule for every group belongs to a general policy engine, not to Volcano."""
    return any(
        VOLCANO_JOBS.group in rule.get("apiGroups", []) and "jobs" in rule.get("resources", [])
        for rule in rules or []
    )
