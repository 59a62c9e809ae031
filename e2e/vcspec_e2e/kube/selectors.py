"""Label selectors."""

from collections.abc import Mapping

from vcspec_e2e.kube.resources import Object


def selects(selector: Object | None, labels: Mapping[str, str]) -> bool:
    selector = selector or {}
    return (selector.get("matchLabels") or {}).items() <= labels.items() and all(
        _holds(expression, labels) for expression in selector.get("matchExpressions") or []
    )


def _holds(expression: Object, labels: Mapping[str, str]) -> bool:
    key, operator = expression["key"], expression["operator"]
    found = labels.get(key) in expression["values"] if operator.endswith("In") else key in labels
    return found != (operator in ("NotIn", "DoesNotExist"))
