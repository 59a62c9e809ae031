"""Made-up nodes, and how to take them away without harm.

Volcano's agent scheduler crashes on news of a pod whose node is gone. Pods and nodes reach it by
different watches, so a node may go only once the scheduler has heard of its pods' end.
"""

import secrets
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from vcspec.target_api import TargetError
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.api import Api, ApiError
from vcspec_e2e.kube.resources import NAMESPACES, NODES, PODS, Object, condition
from vcspec_e2e.subjects.pods import pod_spec

SILENCE = 30.0  # seconds after which a scheduler counts as down; it will list pods and nodes anew


def unschedulable_pod(scheduler: str) -> Object:
    """The spec of a pod that fits nowhere. Once it is marked, all earlier pods were heard of."""
    return pod_spec(schedulerName=scheduler, nodeSelector={labels.CASE: "none"})


def was_tried(pod: Object) -> bool:
    return bool(condition(pod, "PodScheduled"))


def drain(api: Api, node: Object) -> None:
    """Also of the pods that a DaemonSet put there, which would otherwise be deleted after it."""
    path, name = NODES.path_of(node, "status"), node["metadata"]["name"]
    api.patch(path, {"status": {"allocatable": {"pods": "0"}, "capacity": {"pods": "0"}}})
    give_up = time.monotonic() + SILENCE
    while pods := api.get(PODS.path(), fieldSelector=f"spec.nodeName={name}")["items"]:
        if time.monotonic() > give_up:
            raise TargetError(f"the pod {pods[0]['metadata']['name']} stays on the node {name}")
        for pod in pods:
            api.delete(PODS, pod)
        time.sleep(0.05)


def retire(api: Api, nodes: Sequence[Object], schedulers: Iterable[str]) -> None:
    """Needs no run to be going on. The nodes' own schedulers need not be named."""
    for node in nodes:
        drain(api, node)
    marks = [node["metadata"]["labels"] for node in nodes]
    names = {*schedulers, *(mark[labels.SCHEDULER] for mark in marks if labels.SCHEDULER in mark)}
    _await_schedulers(api, names, marks[0][labels.RUN])
    for node in nodes:
        api.delete(NODES, node)


def _await_schedulers(api: Api, names: Iterable[str], run: str) -> None:
    """The pods go with their namespace, which is left to the caller."""
    namespace = f"{labels.PREFIX}{run}-{secrets.token_hex(4)}"
    marks = {labels.RUN: run}
    api.request("POST", NAMESPACES.path(), {"metadata": {"name": namespace, "labels": marks}})
    waiting = {f"probe-{number}": name for number, name in enumerate(names)}
    give_up = time.monotonic() + SILENCE
    while waiting and time.monotonic() < give_up:
        time.sleep(0.05)
        for probe, name in list(waiting.items()):
            if stored := api.find(PODS.path(namespace, probe)):
                if was_tried(stored):
                    del waiting[probe]
                continue
            pod = {"metadata": {"name": probe, "labels": marks}, "spec": unschedulable_pod(name)}
            with suppress(ApiError):  # until the namespace has its service account
                api.request("POST", PODS.path(namespace), pod)
