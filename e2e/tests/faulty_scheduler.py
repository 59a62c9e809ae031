"""A small scheduler that polls, with faults to choose from. Any node of a case suits its pods."""

import argparse
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from vcspec.errors import TargetError
from vcspec_e2e.clusters.local.credentials import CONTEXT
from vcspec_e2e.kube import api as api_module
from vcspec_e2e.kube import labels
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import NODES, PODS, condition

UNSCHEDULABLE = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}


def cpu(pod):
    return int(pod["spec"]["containers"][0]["resources"]["requests"]["cpu"].replace("10m", "1"))


def node_for(pod, nodes, used, faults):
    for node in nodes:
        name, case = node["metadata"]["name"], node["metadata"]["labels"][labels.CASE]
        room = int(node["status"]["allocatable"]["cpu"]) + faults.overcommits - used[name]
        if case == pod["spec"]["nodeSelector"][labels.CASE] and cpu(pod) <= room:
            return name
    return None


def schedule(api, faults, failed):
    nodes, pods, used = api.items(NODES), api.items(PODS), Counter()
    for pod in pods:
        used[pod["spec"].get("nodeName")] += cpu(pod)
    for pod in pods:
        uid, gated = pod["metadata"]["uid"], pod["spec"].get("schedulingGates")
        if pod["spec"].get("nodeName") or (gated and not faults.ignores_gates):
            continue
        if time.monotonic() < failed.get(uid, 0):
            continue
        failed[uid] = time.monotonic() + faults.retries_after
        if node := node_for(pod, nodes, used, faults):
            binding = {"metadata": {"name": pod["metadata"]["name"]}, "target": {"name": node}}
            with suppress(TargetError):
                api.request("POST", PODS.path_of(pod, "binding"), binding)
                used[node] += cpu(pod)
                continue
        if not condition(pod, "PodScheduled"):
            api.patch(PODS.path_of(pod, "status"), {"status": {"conditions": [UNSCHEDULABLE]}})


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--kubeconfig", type=Path)
    parser.add_argument("--retries-after", type=float, default=0.5, help="seconds")
    parser.add_argument("--overcommits", type=int, default=0, help="by so many cpu")
    parser.add_argument("--ignores-gates", action="store_true")
    faults, _ = parser.parse_known_args()
    api_module.RETRY_SECONDS = 0  # it retries by itself
    failed = {}
    with connect(CONTEXT, faults.kubeconfig) as api:
        while True:
            schedule(api, faults, failed)
            time.sleep(0.05)


if __name__ == "__main__":
    main()
