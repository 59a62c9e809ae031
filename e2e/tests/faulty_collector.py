"""A small TTL controller for batch/v1 Jobs, with faults to choose from."""

import argparse
import itertools
import threading
import time
from pathlib import Path

from vcspec_e2e.clusters.local.credentials import CONTEXT
from vcspec_e2e.kube import api as api_module
from vcspec_e2e.kube.api import ApiError
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import BATCH_JOBS, condition, from_timestamp


def deadline(job):
    finished = condition(job, "Complete") or condition(job, "Failed")
    ttl = job["spec"].get("ttlSecondsAfterFinished")
    if ttl is None or not finished or job["metadata"].get("deletionTimestamp"):
        return None
    return from_timestamp(finished["lastTransitionTime"]) + ttl


def collect(api, job, faults):
    path, options = BATCH_JOBS.path_of(job), {"propagationPolicy": "Background"}
    for failures in itertools.count():
        try:
            if not faults.careless:
                uid = api.get(path)["metadata"]["uid"]
                options = {"propagationPolicy": "Foreground", "preconditions": {"uid": uid}}
            api.request("DELETE", path, options)
            return
        except ApiError as error:
            if error.status != 500:
                return
        time.sleep(faults.retries_after * 2**failures)


def poll(api):
    while True:
        api.items(BATCH_JOBS)
        time.sleep(0.5)


def every_version(api):
    listing = api.get(BATCH_JOBS.path())
    yield from listing["items"]
    for event in api.watch(BATCH_JOBS, "", listing["metadata"]["resourceVersion"]):
        if event["type"] in ("ADDED", "MODIFIED"):
            yield event["object"]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--kubeconfig", type=Path)
    parser.add_argument("--early", type=float, default=0, help="seconds")
    parser.add_argument("--careless", action="store_true", help="no fresh read, no options")
    parser.add_argument("--polls", action="store_true")
    parser.add_argument("--starts-in", type=float, default=0, help="seconds")
    parser.add_argument("--retries-after", type=float, default=0.005, help="seconds, doubling")
    parser.add_argument("--strict", action="store_true", help="refuse flags that it does not know")
    faults, unknown = parser.parse_known_args()
    if faults.strict and unknown:
        parser.error(f"unknown flags: {unknown}")
    time.sleep(faults.starts_in)
    api_module.RETRY_SECONDS = 0  # it retries by itself
    with connect(CONTEXT, faults.kubeconfig) as api:
        if faults.polls:
            threading.Thread(target=poll, args=[api]).start()
        for job in every_version(api):
            if due := deadline(job):
                wait = max(0, due - faults.early - time.time())
                threading.Timer(wait, collect, [api, job, faults]).start()


if __name__ == "__main__":
    main()
