"""The rights that a run needs. One that could create but not remove would leave things behind."""

from collections.abc import Iterable

from vcspec.target_api import TargetError
from vcspec_e2e.kube import resources as kinds
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.resources import Resource

Right = tuple[str, Resource, str]  # the verb, on what, and the subresource
_WATCHED = "create get list watch patch delete"


def _rights(resource: Resource, verbs: str, subresource: str = "") -> list[Right]:
    return [(verb, resource, subresource) for verb in verbs.split()]


def to_look_round(crd: bool) -> list[Right]:
    admission = [kinds.POLICIES, kinds.POLICY_BINDINGS, kinds.WEBHOOKS] * crd
    return [("list", kind, "") for kind in (kinds.DEPLOYMENTS, kinds.NODES, kinds.PODS, *admission)]


def to_run(jobs: Resource, *, pods: bool, nodes: bool, crd: bool, webhook: bool) -> list[Right]:
    rights = _rights(kinds.NAMESPACES, "create get list delete")
    rights += _rights(kinds.CONFIG_MAPS, _WATCHED)
    rights += _rights(jobs, _WATCHED) + _rights(jobs, "patch", "status")
    if pods:
        rights += _rights(kinds.PODS, _WATCHED)
        rights += _rights(kinds.PRIORITY_CLASSES, "create list delete")
    if pods and nodes:
        rights += _rights(kinds.NODES, "create delete") + _rights(kinds.NODES, "patch", "status")
    if crd:
        rights += _rights(kinds.VOLCANO_JOBS, "create get list update")
    if webhook:
        rights += _rights(kinds.VOLCANO_QUEUES, "create list delete")
        rights += _rights(kinds.VOLCANO_QUEUES, "patch", "status")
    return rights


def require(api: Api, rights: Iterable[Right]) -> None:
    missing = []
    for verb, resource, subresource in dict.fromkeys(rights):
        asked = {"group": resource.group, "resource": resource.plural, "subresource": subresource}
        review = {"spec": {"resourceAttributes": asked | {"verb": verb}}}
        if not api.request("POST", kinds.ACCESS_REVIEWS.path(), review).body["status"]["allowed"]:
            name = ".".join(filter(None, [resource.plural, resource.group]))
            missing.append(f"{verb} {'/'.join(filter(None, [name, subresource]))}")
    if missing:
        raise TargetError(f"missing rights, cluster-wide: {', '.join(missing)}")
