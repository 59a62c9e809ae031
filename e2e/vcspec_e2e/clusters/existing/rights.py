"""The rights that a run needs. One that could create but not remove would leave things behind."""

from vcspec.target_api import TargetError
from vcspec_e2e.kube import resources as kinds
from vcspec_e2e.kube.api import Api
from vcspec_e2e.kube.resources import Resource

Rights = list[tuple[str, Resource, str]]  # the verbs, on what, and the subresource
_WATCHED = "create get list watch patch delete"


def to_look_round(crd: bool) -> Rights:
    admission = [kinds.POLICIES, kinds.POLICY_BINDINGS, kinds.WEBHOOKS] * crd
    return [("list", kind, "") for kind in (kinds.DEPLOYMENTS, kinds.NODES, kinds.PODS, *admission)]


def to_run(jobs: Resource, *, pods: bool, nodes: bool, crd: bool, webhook: bool) -> Rights:
    rights = [("create get list delete", kinds.NAMESPACES, ""), (_WATCHED, kinds.CONFIG_MAPS, "")]
    rights += [(_WATCHED, jobs, ""), ("patch", jobs, "status")]
    if pods:
        rights += [(_WATCHED, kinds.PODS, ""), ("create list delete", kinds.PRIORITY_CLASSES, "")]
    if pods and nodes:
        rights += [("create delete", kinds.NODES, ""), ("patch", kinds.NODES, "status")]
    if crd:
        rights += [("create get list update", kinds.VOLCANO_JOBS, "")]
    if webhook:
        rights += [("create list delete", kinds.VOLCANO_QUEUES, "")]
        rights += [("patch", kinds.VOLCANO_QUEUES, "status")]
    return rights


def require(api: Api, rights: Rights) -> None:
    missing = []
    each = ((verb, kind, part) for verbs, kind, part in rights for verb in verbs.split())
    for verb, resource, subresource in dict.fromkeys(each):
        asked = {"group": resource.group, "resource": resource.plural, "subresource": subresource}
        review = {"spec": {"resourceAttributes": asked | {"verb": verb}}}
        if not api.request("POST", kinds.ACCESS_REVIEWS.path(), review).body["status"]["allowed"]:
            name = ".".join(filter(None, [resource.plural, resource.group]))
            missing.append(f"{verb} {'/'.join(filter(None, [name, subresource]))}")
    if missing:
        raise TargetError(f"missing rights, cluster-wide: {', '.join(missing)}")
