"""Removes what runs created, and nothing else."""

import time

from vcspec.target_api import TargetError
from vcspec_e2e import labels
from vcspec_e2e.kube import resources
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.resources import Object, Resource
from vcspec_e2e.subjects.collector.finalizers import release
from vcspec_e2e.subjects.scheduler.nodes import retire

PATIENCE = 180.0
# Namespaces first: a run that loses its objects can then tell that the collector did not do it.
_CLUSTER_WIDE = (
    resources.NAMESPACES,
    resources.NODES,
    resources.PRIORITY_CLASSES,
    resources.VOLCANO_QUEUES,
)
_HELD = (resources.BATCH_JOBS, resources.VOLCANO_JOBS, resources.CONFIG_MAPS)


def sweep(api: Api, run: str | None) -> list[str]:
    """Of one run, or of all. Returns once it is all gone, with the names."""
    selector = f"{labels.RUN}={run}" if run else labels.RUN
    nodes = _ours(api, resources.NODES, selector)
    removed = {f"Node {node['metadata']['name']}": None for node in nodes}
    if nodes:
        pods = _ours(api, resources.PODS, selector)
        for pod in pods:
            api.delete(resources.PODS, pod)
        retire(api, nodes, {pod["spec"]["schedulerName"] for pod in pods})
    give_up = time.monotonic() + PATIENCE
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
                if kind != resources.VOLCANO_QUEUES:  # which is refused until its children are gone
                    raise
                refusal = f" ({error})"
        _let_go(api, selector)
        time.sleep(1)
    return list(removed)


def _let_go(api: Api, selector: str) -> None:
    """Removes what would hold up a namespace: our finalizer, and pods that no kubelet will end."""
    for kind in _HELD:
        for item in _ours(api, kind, selector):
            release(api, kind, item)
    for pod in _ours(api, resources.PODS, selector):
        api.delete(resources.PODS, pod)


def _ours(api: Api, kind: Resource, selector: str) -> list[Object]:
    """A label alone is not enough, since it is copied along with a manifest."""
    try:
        labelled = api.items(kind, selector)
    except ApiError as error:
        if error.status != 403 or kind == resources.NAMESPACES:
            raise
        return []  # a run checks that it may list whatever it creates
    return [
        item
        for item in labelled
        if (item["metadata"].get("namespace") or item["metadata"]["name"]).startswith(
            f"{labels.PREFIX}{item['metadata']['labels'][labels.RUN]}-"
        )
    ]
