"""Removes what runs created, and nothing else."""

import time

from vcspec.target_api import TargetError
from vcspec_e2e.kube import labels
from vcspec_e2e.kube import resources as kinds
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.resources import Object, Resource
from vcspec_e2e.subjects.scheduler.nodes import retire

_SECONDS = 180.0
# Namespaces first: a run that loses its objects can then tell that the collector did not do it.
_CLUSTER_WIDE = (kinds.NAMESPACES, kinds.NODES, kinds.PRIORITY_CLASSES, kinds.VOLCANO_QUEUES)
_HELD = (kinds.BATCH_JOBS, kinds.VOLCANO_JOBS, kinds.CONFIG_MAPS)


def sweep(api: Api, run: str | None) -> list[str]:
    """Of one run, or of all. Returns once it is all gone, with the names."""
    selector = f"{labels.RUN}={run}" if run else labels.RUN
    nodes = _ours(api, kinds.NODES, selector)
    removed = {f"Node {node['metadata']['name']}": None for node in nodes}
    if nodes:
        retire(api, nodes, {pod["spec"]["schedulerName"] for pod in _delete_pods(api, selector)})
    give_up = time.monotonic() + _SECONDS
    refusal = ""
    while left := [(kind, item) for kind in _CLUSTER_WIDE for item in _ours(api, kind, selector)]:
        names = [f"{kind.kind} {item['metadata']['name']}" for kind, item in left]
        if time.monotonic() > give_up:
            raise TargetError(f"could not remove {', '.join(names[:5])}{refusal}; see vcspec clean")
        removed |= dict.fromkeys(names)
        for kind, item in left:
            try:
                if not item["metadata"].get("deletionTimestamp"):
                    api.delete(kind, item)
            except ApiError as error:
                if kind != kinds.VOLCANO_QUEUES:  # which is refused until its children are gone
                    raise
                refusal = f" ({error})"
        # Our finalizer would hold up a namespace, and so would pods that no kubelet will end.
        for kind in _HELD:
            for item in _ours(api, kind, selector):
                api.release(kind, item)
        _delete_pods(api, selector)
        time.sleep(1)
    return list(removed)


def _delete_pods(api: Api, selector: str) -> list[Object]:
    pods = _ours(api, kinds.PODS, selector)
    for pod in pods:
        api.delete(kinds.PODS, pod)
    return pods


def _ours(api: Api, kind: Resource, selector: str) -> list[Object]:
    """A label alone is not enough, since it is copied along with a manifest."""
    try:
        labelled = api.items(kind, selector)
    except ApiError as error:
        if error.status != 403 or kind == kinds.NAMESPACES:
            raise
        return []  # a run checks that it may list whatever it creates

    def is_ours(metadata: Object) -> bool:
        place: str = metadata.get("namespace") or metadata["name"]
        return place.startswith(f"{labels.PREFIX}{metadata['labels'][labels.RUN]}-")

    return [item for item in labelled if is_ours(item["metadata"])]
