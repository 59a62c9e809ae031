"""A small TTL controller for batch/v1 Jobs, with faults to choose from."""

import argparse
import itertools
import threading
import time
from datetime import datetime
from pathlib import Path

from vcspec.errors import TargetError
from vcspec_e2e.clusters.local.credentials import CONTEXT
from vcspec_e2e.kube import api as api_module
from vcspec_e2e.kube.api import ApiError
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.resources import BATCH_JOBS, condition


def deadline(job, faults):
    finished = condition(job, "Complete") or condition(job, "Failed")
    ttl = job["spec"].get("ttlSecondsAfterFinished")
    stamp = finished.get("lastTransitionTime")
    if ttl is None or not stamp or job["metadata"].get("deletionTimestamp"):
        return None
    stamp = stamp.removesuffix("Z" if faults.local_time else "")
    ttl = min(ttl, faults.longest_ttl)
    return datetime.fromisoformat(stamp).timestamp() + ttl - faults.early + faults.late


def collect(api, job, faults):
    path, options = BATCH_JOBS.path_of(job), {"propagationPolicy": "Background"}
    for failures in itertools.count(1):
        try:
            if not faults.careless:
                job = api.get(path)
                if (deadline(job, faults) or float("inf")) > time.time():
                    return
                only = {"uid": job["metadata"]["uid"]}
                options = {"propagationPolicy": "Foreground", "preconditions": only}
            api.request("DELETE", path, options)
            return
        except TargetError as error:
            status = error.status if isinstance(error, ApiError) else 0
            if status in (404, faults.gives_up_on) or failures == faults.gives_up_after:
                return
        time.sleep(faults.retries_after * 2 ** (failures - 1))


def poll(api):
    while True:
        api.items(BATCH_JOBS)
        time.sleep(0.5)


def listed(api, faults):
    page = api.get(BATCH_JOBS.path(), limit="500")
    jobs = page["items"]
    while (token := page["metadata"].get("continue")) and not faults.first_page:
        page = api.get(BATCH_JOBS.path(), limit="500", **{"continue": token})
        jobs += page["items"]
    return jobs, page["metadata"]["resourceVersion"]


def every_version(api, faults):
    jobs, version = listed(api, faults)
    while True:
        yield from jobs
        jobs = []
        try:
            for event in api.watch(BATCH_JOBS, "", version):
                version = event["object"]["metadata"]["resourceVersion"]
                if event["type"] in ("ADDED", "MODIFIED"):
                    yield event["object"]
        except ApiError:
            jobs, version = listed(api, faults)
            jobs *= not faults.skips_ahead
        if faults.watches_once:
            threading.Event().wait()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--kubeconfig", type=Path)
    parser.add_argument("--early", type=float, default=0, help="seconds")
    parser.add_argument("--late", type=float, default=0, help="seconds")
    parser.add_argument("--longest-ttl", type=int, default=2**31, help="seconds")
    parser.add_argument("--local-time", action="store_true", help="takes UTC for its own zone")
    parser.add_argument("--careless", action="store_true", help="no fresh read, no options")
    parser.add_argument("--polls", action="store_true")
    parser.add_argument("--first-page", action="store_true", help="of a list, and no more")
    parser.add_argument("--watches-once", action="store_true")
    parser.add_argument("--skips-ahead", action="store_true", help="when its watch has expired")
    parser.add_argument("--starts-in", type=float, default=0, help="seconds")
    parser.add_argument("--retries-after", type=float, default=0.005, help="seconds, doubling")
    parser.add_argument("--gives-up-after", type=int, help="failures")
    parser.add_argument("--gives-up-on", type=int, help="a status, or 0 for no answer")
    parser.add_argument("--strict", action="store_true", help="refuse flags that it does not know")
    faults, unknown = parser.parse_known_args()
    if faults.strict and unknown:
        parser.error(f"unknown flags: {unknown}")
    time.sleep(faults.starts_in)
    api_module.RETRY_SECONDS = 0  # it retries by itself
    with connect(CONTEXT, faults.kubeconfig) as api:
        if faults.polls:
            threading.Thread(target=poll, args=[api]).start()
        for job in every_version(api, faults):
            if due := deadline(job, faults):
                wait = min(max(0, due - time.time()) + 0.001, 3600)
                threading.Timer(wait, collect, [api, job, faults]).start()


if __name__ == "__main__":
    main()
