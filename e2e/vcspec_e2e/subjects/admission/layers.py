"""The layers of admission that Volcano Jobs pass through in a cluster."""

from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.resources import POLICIES, POLICY_BINDINGS, VOLCANO_JOBS, WEBHOOKS, Object

OPT_OUTS = {"policy": labels.NO_POLICY, "webhook": labels.NO_WEBHOOK}


class Layers:
    def __init__(self, api: Api) -> None:
        self.crd = api.serves(VOLCANO_JOBS)
        # For each policy and webhook that names Jobs, all that must select a Job for it.
        self.selectors: dict[str, list[list[Object]]] = {layer: [] for layer in OPT_OUTS}
        if not self.crd:
            return
        policies = {
            policy["metadata"]["name"]: policy["spec"]["matchConstraints"]
            for policy in api.items(POLICIES)
            if _names_jobs(policy["spec"]["matchConstraints"].get("resourceRules"))
            and not policy["metadata"]["name"].startswith(labels.PREFIX)
        }
        self.selectors["policy"] = [
            [policies[binding["policyName"]], binding.get("matchResources", {})]
            for binding in (found["spec"] for found in api.items(POLICY_BINDINGS))
            if "Deny" in binding["validationActions"] and binding["policyName"] in policies
        ]
        hooks = [hook for found in api.items(WEBHOOKS) for hook in found.get("webhooks") or []]
        self.selectors["webhook"] = [[hook] for hook in hooks if _names_jobs(hook.get("rules"))]

    def installed(self) -> list[str]:
        return ["crd"] * self.crd + [layer for layer, found in self.selectors.items() if found]

    def reaches_us(self, layer: str, opting_out: bool = False) -> bool:
        """Whether it judges the Jobs in a namespace of ours."""
        ours = {labels.RUN: "any"}
        namespace = ours | {"kubernetes.io/metadata.name": f"{labels.PREFIX}any"}
        namespace |= {OPT_OUTS[layer]: "true"} if opting_out else {}
        return any(
            all(
                _selects(match.get("namespaceSelector"), namespace)
                and _selects(match.get("objectSelector"), ours)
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


def _selects(selector: Object | None, marks: dict[str, str]) -> bool:
    selector = selector or {}
    return (selector.get("matchLabels") or {}).items() <= marks.items() and all(
        _holds(expression, marks) for expression in selector.get("matchExpressions") or []
    )


def _holds(expression: Object, marks: dict[str, str]) -> bool:
    key, operator = expression["key"], expression["operator"]
    found = marks.get(key) in expression["values"] if operator.endswith("In") else key in marks
    return found != (operator in ("NotIn", "DoesNotExist"))
