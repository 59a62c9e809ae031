"""What `vcspec explain` says of a Job's owner, beside what Volcano's own controllers do."""

import json
import time
from contextlib import ExitStack

import pytest
from click.testing import CliRunner
from live_support import eventually

from vcspec.cli import main
from vcspec_e2e.clusters.local import volcano
from vcspec_e2e.clusters.local.plane import UNTHROTTLED, ControlPlane
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.resources import VOLCANO_JOBS, Resource, to_timestamp

pytestmark = [pytest.mark.live, pytest.mark.go]

CRON_JOBS = Resource("batch.volcano.sh/v1alpha1", "cronjobs", "CronJob")
FLOWS = Resource("flow.volcano.sh/v1alpha1", "jobflows", "JobFlow")
TEMPLATES = Resource("flow.volcano.sh/v1alpha1", "jobtemplates", "JobTemplate")
POD = {"spec": {"containers": [{"name": "main", "image": "none"}]}}
SPEC = {"tasks": [{"name": "task", "replicas": 1, "template": POD}]}
RUNNING = {"phase": "Running"}
SETTLED = 2  # seconds in which a controller that meant to act would have


class Cluster:
    def __init__(self, stack):
        plane = ControlPlane(None, None, 120, stack)
        self.api, crds = plane.api, volcano.module_folder() / "config/crd"
        manifests.apply(self.api, manifests.read([crds / "volcano/bases", crds / "jobflow/bases"]))
        plane.start_controllers()
        flags = [f"--kubeconfig={plane.kubeconfig}", "--leader-elect=false", *UNTHROTTLED]
        flags.append("--controllers=gc-controller,cronjob-controller,jobflow-controller")
        plane.processes.start("owners", [*volcano.released("controller-manager"), *flags])

    def create(self, kind, name, **fields):
        return self.api.request("POST", kind.path("default"), kind.manifest(name, **fields)).body

    def find(self, kind, name):
        return self.api.find(kind.path("default", name))

    def set_phase(self, job, phase):
        state = {"phase": phase, "lastTransitionTime": to_timestamp(time.time())}
        self.api.patch(VOLCANO_JOBS.path("default", job, "status"), {"status": {"state": state}})

    def cron_job(self, name, **spec):
        spec = {"schedule": "0 0 1 1 *", "jobTemplate": {"spec": SPEC}, **spec}
        return self.create(CRON_JOBS, name, spec=spec)

    def job_of(self, owner, name, controller=True):
        held_by = reference(owner) | {"controller": controller}
        del held_by["namespace"]
        return self.create(VOLCANO_JOBS, name, metadata={"ownerReferences": [held_by]}, spec=SPEC)


def reference(stored):
    identity = {key: stored["metadata"][key] for key in ("name", "namespace", "uid")}
    return {"apiVersion": stored["apiVersion"], "kind": stored["kind"], **identity}


def in_phase(job, phase):
    """As it is about to be: afterwards it may be gone too soon to be read."""
    state = {"phase": phase, "lastTransitionTime": to_timestamp(time.time())}
    return job | {"status": {"state": state}}


def explained(*objects):
    result = CliRunner().invoke(main, ["explain", "-", "--output=json"], json.dumps(objects))
    assert result.exit_code == 0, result.output
    return {answer["name"]: answer for answer in json.loads(result.stdout)}


@pytest.fixture(scope="module")
def cluster():
    with ExitStack() as stack:
        yield Cluster(stack)


def test_a_cron_job_deletes_the_jobs_that_are_said_to_be_due(cluster):
    owners = [
        cluster.cron_job("usual"),
        cluster.cron_job("own", successfulJobsHistoryLimit=0, failedJobsHistoryLimit=2),
    ]
    phases = {}
    for letter in "dbca":  # so that neither the names nor the finishing give the order of creation
        for owner in owners:
            for phase in ("Completed", "Failed", "Terminated", "Aborted"):
                name = f"{owner['metadata']['name']}-{phase.lower()}-{letter}"
                phases[name] = in_phase(cluster.job_of(owner, name), phase)
        time.sleep(1.1)
    phases["loose"] = in_phase(cluster.job_of(owners[1], "loose", controller=False), "Completed")
    answers = explained(*owners, *phases.values())
    due = {name for name in phases if answers[name]["reason"].endswith("so it is due now")}
    assert len(due) == (1 + 3) + (4 + 2)
    for name in sorted(phases):
        cluster.set_phase(name, phases[name]["status"]["state"]["phase"])

    def gone():
        return {name for name in phases if not cluster.find(VOLCANO_JOBS, name)}

    eventually(lambda: len(gone()) >= len(due), 30)
    time.sleep(SETTLED)
    assert gone() == due


@pytest.mark.parametrize("phase", ["Running", "Aborted"])
@pytest.mark.parametrize("suspend", [False, True])
def test_a_cron_job_replaces_an_unfinished_job_unless_it_is_suspended(cluster, suspend, phase):
    name = f"replacing-{phase}-{suspend}".lower()
    owner = cluster.cron_job(name, schedule="* * * * *", concurrencyPolicy="Replace", suspend=True)
    job = cluster.job_of(owner, name)
    cluster.set_phase(name, phase)
    status = {"active": [reference(job)], "lastScheduleTime": to_timestamp(time.time() - 120)}
    cluster.api.patch(CRON_JOBS.path_of(owner, "status"), {"status": status})
    time.sleep(1)  # a Job that its cache lacks would be struck from the active ones
    cluster.api.patch(CRON_JOBS.path_of(owner), {"spec": {"suspend": suspend}})
    answers = explained(cluster.find(CRON_JOBS, name), in_phase(job, phase))
    said = "at its next run" in answers[name]["reason"]
    assert said == (not suspend)
    assert becomes(lambda: not cluster.find(VOLCANO_JOBS, name), said)


def becomes(check, expected):
    """Waits long for what should happen, and a little for what should not."""
    if expected:
        return eventually(check, 30)
    time.sleep(SETTLED)
    return not check()


def running_flow(cluster, name, policy, *other_steps, **spec):
    """The flow, and the Job of its first step."""
    steps = [{"name": step} for step in (name, *other_steps)]
    for step in steps:
        cluster.create(TEMPLATES, step["name"], spec=SPEC | spec)
    cluster.create(FLOWS, name, spec={"jobRetainPolicy": policy, "flows": steps})
    job = eventually(lambda: cluster.find(VOLCANO_JOBS, f"{name}-{name}"))
    cluster.set_phase(job["metadata"]["name"], "Running")
    eventually(lambda: cluster.find(FLOWS, name).get("status", {}).get("state") == RUNNING)
    return cluster.find(FLOWS, name), job


@pytest.mark.parametrize(
    ("policy", "phase", "deletes"),
    [
        ("delete", "Completed", True),
        ("delete", "Failed", False),
        ("delete", "Terminated", False),
        ("retain", "Completed", False),
    ],
)
def test_a_flow_deletes_its_jobs_as_said(cluster, policy, phase, deletes):
    flow, job = running_flow(cluster, f"{policy}-{phase.lower()}", policy)
    name = job["metadata"]["name"]
    assert ("deletes it once" in explained(flow, in_phase(job, phase))[name]["reason"]) == deletes
    cluster.set_phase(name, phase)
    assert becomes(lambda: not cluster.find(VOLCANO_JOBS, name), deletes)


@pytest.mark.parametrize("phase", ["Completed", "Terminated", "Failed"])
def test_a_flow_runs_a_collected_job_again_as_warned(cluster, phase):
    first, second = f"again-{phase.lower()}", f"beside-{phase.lower()}"
    flow, job = running_flow(cluster, first, "retain", second, ttlSecondsAfterFinished=2)
    name, uid = job["metadata"]["name"], job["metadata"]["uid"]
    warnings = explained(flow, in_phase(job, phase))[name]["warnings"]
    cluster.set_phase(name, phase)

    def present():
        return cluster.find(VOLCANO_JOBS, name).get("metadata", {}).get("uid")

    eventually(lambda: present() != uid, 30)
    time.sleep(1)  # for the controller's cache to lose it too
    cluster.set_phase(f"{first}-{second}", "Running")  # a deletion alone does not wake the flow
    assert becomes(present, any("runs it again" in warning for warning in warnings))
