"""explain, on the Jobs that people have: owned, stuck, stored, or yet to be made."""

import json

import pytest
import yaml
from click.testing import CliRunner

from vcspec.cli import main

BATCH, FLOW = "batch.volcano.sh/v1alpha1", "flow.volcano.sh/v1alpha1"
TTL = "ttlSecondsAfterFinished"


def job(name="run", phase="Completed", at="11:00", spec=None, **metadata):
    return {
        "apiVersion": BATCH,
        "kind": "Job",
        "metadata": {"name": name, **metadata},
        "spec": spec or {},
        "status": {"state": {"phase": phase, "lastTransitionTime": f"2026-03-02T{at}:00Z"}},
    }


def owned(kind, name="run", **fields):
    version = {"CronJob": BATCH, "JobFlow": FLOW}.get(kind, "example.com/v1")
    owner = {"apiVersion": version, "kind": kind, "name": "boss", "uid": "1", "controller": True}
    return job(name, ownerReferences=[owner], **fields)


def other(version, kind, spec, **more):
    return {"apiVersion": version, "kind": kind, "metadata": {"name": "boss"}, "spec": spec, **more}


def cron(job_spec=None, **spec):
    return other(BATCH, "CronJob", {"jobTemplate": {"spec": job_spec or {}}, **spec})


def flow(phase, **spec):
    return other(FLOW, "JobFlow", spec, status={"state": {"phase": phase}})


@pytest.fixture(params=[json.dumps, yaml.safe_dump], ids=["json", "yaml"])
def answers(request):
    def explain(*items, status=0):
        text = request.param({"kind": "List", "items": list(items)})
        arguments = ["explain", "--now", "2026-03-02T12:00:00Z", "-o", "json", "-"]
        result = CliRunner().invoke(main, arguments, input=text, catch_exceptions=False)
        assert result.exit_code == status, result.stderr
        return json.loads(result.stdout)

    return explain


@pytest.mark.parametrize(
    ("items", "words"),
    [
        ([owned("CronJob")], "newest 3 Completed (successfulJobsHistoryLimit) Jobs by default"),
        ([owned("CronJob", phase="Failed")], "CronJob boss keeps only its newest 1 Failed"),
        ([owned("CronJob"), cron(successfulJobsHistoryLimit=7)], "newest 7 Completed"),
        ([owned("CronJob"), cron(successfulJobsHistoryLimit=0)], "so it is due now"),
        ([owned("CronJob", phase="Terminated")], "leave out Terminated Jobs"),
        ([owned("CronJob", phase="Aborted")], "leave out Aborted Jobs"),
        ([owned("CronJob", phase="Running"), cron(concurrencyPolicy="Replace")], "its next run"),
        ([owned("CronJob"), cron() | {"metadata": {"name": "boss", "uid": "2"}}], "is gone"),
        ([owned("JobFlow")], "if its jobRetainPolicy is delete"),
        ([owned("JobFlow"), other(FLOW, "JobFlow", {})], "JobFlow boss retains its Jobs"),
        (
            [owned("JobFlow"), other(FLOW, "JobFlow", {"jobRetainPolicy": "delete"})],
            "deletes it once the flow succeeds (",
        ),
        ([owned("JobFlow", phase="Failed")], "has failed, and so deletes no Job"),
        ([owned("JobFlow", phase="Terminated")], "can no longer succeed, and so deletes no Job"),
        ([owned("JobFlow", phase="Terminated"), flow("Failed")], "has failed"),
        ([job(labels={"volcano.sh/createdByJobFlow": "default.boss"})], "its JobFlow boss"),
        ([owned("Workflow")], "goes with its owner, Workflow boss"),
    ],
)
def test_an_owned_job_with_no_ttl_is_told_its_owners_rule(answers, items, words):
    reason = answers(*items)[0]["reason"]
    assert reason.startswith("no TTL")
    assert words in reason
    assert "for ever" not in reason


@pytest.mark.parametrize("suspend", [False, True])
def test_a_cron_job_replaces_a_run_only_if_it_is_not_suspended(answers, suspend):
    owner = cron(concurrencyPolicy="Replace", suspend=suspend)
    reason = answers(owned("CronJob", phase="Running"), owner)[0]["reason"]
    assert ("its next run" in reason) != suspend


@pytest.mark.parametrize(
    ("items", "again"),
    [
        ([owned("JobFlow", spec={TTL: 7200})], True),
        ([owned("JobFlow", spec={TTL: 7200}), flow("Running", jobRetainPolicy="delete")], True),
        ([owned("JobFlow", spec={TTL: 7200}, phase="Terminated"), flow("Running")], True),
        ([owned("JobFlow", spec={TTL: 7200}), flow("Succeed")], True),
        ([other(FLOW, "JobTemplate", {TTL: 7200})], True),
        ([owned("JobFlow", spec={TTL: 7200}), flow("Succeed", jobRetainPolicy="delete")], False),
        ([owned("JobFlow", spec={TTL: 7200}), flow("Failed")], False),
        ([owned("JobFlow", spec={TTL: 7200}, phase="Failed")], False),
        ([owned("JobFlow"), flow("Running")], False),
        ([owned("CronJob", spec={TTL: 7200})], False),
    ],
)
def test_a_ttl_makes_a_step_of_a_flow_run_again(answers, items, again):
    warnings = answers(*items)[0]["warnings"]
    assert [warning.endswith("runs it again") for warning in warnings] == [True] * again


@pytest.mark.parametrize(
    ("succeeded", "at", "stuck"), [(3, "11:00", True), (2, "11:00", False), (3, "11:55", False)]
)
def test_a_pending_job_whose_pods_have_all_succeeded_is_stuck(answers, succeeded, at, stuck):
    tasks = [{"replicas": replicas, "template": {"spec": {}}} for replicas in (1, 2)]
    pending = job(phase="Pending", at=at, spec={"tasks": tasks}, uid="3")
    pending["status"]["succeeded"] = succeeded
    warnings = answers(pending)[0]["warnings"]
    assert ["all its pods have succeeded" in warning for warning in warnings] == [True] * stuck


def test_a_cron_job_counts_by_creation_within_each_phase(answers):
    def run(name, created, **fields):
        return owned("CronJob", name, creationTimestamp=f"2026-03-02T0{created}:00:00Z", **fields)

    jobs = [run("z", 1, at="11:30"), run("a", 2), run("failed", 3, phase="Failed")]
    found = answers(*jobs, cron(successfulJobsHistoryLimit=1))
    assert [a["name"] for a in found if "due now" in a["reason"]] == ["z"]


def test_an_owner_leaves_the_deadline_and_may_come_before_it(answers):
    (answer,) = answers(owned("CronJob", spec={TTL: 7200}))
    assert answer["collectable_at"] == "2026-03-02T13:00:00Z"
    assert "CronJob boss keeps only" in answer["reason"]


@pytest.mark.parametrize("phase", ["Completing", "Terminating", "Aborting", "Restarting"])
def test_a_job_that_stays_in_a_passing_phase_is_stuck(answers, phase):
    stuck, passing, running = answers(
        job("a", phase), job("b", phase, "11:55"), job("c", "Running")
    )
    assert stuck["warnings"][0].startswith(f"stuck: it has been {phase} for 1h")
    assert passing["warnings"] == running["warnings"] == []


@pytest.mark.parametrize(
    ("finalizers", "words"),
    [
        (["example.com/logs"], "held by the finalizer example.com/logs"),
        (["foregroundDeletion"], "until its dependants are gone"),
        ([], "no finalizer holds it"),
    ],
)
def test_a_job_that_is_being_deleted_is_told_what_holds_it(answers, finalizers, words):
    (answer,) = answers(job(deletionTimestamp="2026-02-27T12:00:00Z", finalizers=finalizers))
    assert answer["reason"].startswith("already being deleted for 3d")
    assert words in answer["reason"]


@pytest.mark.parametrize(
    ("spec", "due"),
    [
        ({"queue": "root", TTL: 60}, "2026-03-02T11:01:00Z"),
        ({TTL: -60}, "2026-03-02T10:59:00Z"),
        ({TTL: 2**31}, None),
    ],
)
def test_a_stored_job_is_past_admission(answers, spec, due):
    assert answers(job(spec=spec, uid="3"))[0]["collectable_at"] == due
    assert answers(job(spec=spec, creationTimestamp=None), status=2)[0]["collectable_at"] is None


@pytest.mark.parametrize(
    ("make", "path"),
    [
        (cron, "spec.jobTemplate.spec"),
        (lambda spec: other(FLOW, "JobTemplate", spec), "spec"),
        (
            lambda spec: other(
                "training.volcano.sh/v1alpha1",
                "HyperJob",
                {"replicatedJobs": [{"templateSpec": spec}, {"templateSpec": {TTL: 5}}]},
            ),
            "spec.replicatedJobs[0].templateSpec",
        ),
    ],
)
def test_a_template_is_answered_for_the_jobs_that_it_will_make(answers, make, path):
    right = answers(make({TTL: 600}))[0]
    assert "collectable 10m after" in right["reason"]
    assert [warning for warning in right["warnings"] if "runs it again" not in warning] == []
    (warning,) = answers(make({TTL[:-2]: 600}))[0]["warnings"]
    assert warning.startswith(f"{path}.{TTL[:-2]} is misspelt")
    assert "admission would refuse it" in answers(make({TTL: -1}), status=2)[0]["reason"]


def test_a_ttl_on_the_cron_job_itself_is_misplaced(answers):
    assert answers(cron(**{TTL: 5}))[0]["warnings"][0].startswith(f"spec.{TTL} is misplaced")


def test_a_history_limit_that_is_no_count_is_invalid(answers):
    (answer,) = answers(cron(failedJobsHistoryLimit="many"), status=2)
    assert "failedJobsHistoryLimit must be an integer" in answer["reason"]


INNER = (
    f"apiVersion: {BATCH}\nkind: Job\nmetadata:\n  name: {{{{workflow.name}}}}\nspec:\n  {TTL}: "
)


@pytest.mark.parametrize(
    ("inner", "reason"),
    [
        (job(spec={TTL: 60}, phase="Running"), "collectable 1m after"),
        (INNER + "60", "collectable 1m after"),
        (INNER + '"{{inputs.parameters.ttl}}"', "unknown TTL"),
        (cron({TTL: 60}), "collectable 1m after"),
    ],
)
def test_a_job_inside_another_tools_manifest_is_found(answers, inner, reason):
    workflow = other("argoproj.io/v1alpha1", "Workflow", {"steps": [{"manifest": inner}]})
    workflow["metadata"]["namespace"] = "argo"
    (answer,) = answers(workflow | {"status": {"stored": inner}})
    assert answer["namespace"] == "argo"
    assert reason in answer["reason"]
    assert answer["reason"].endswith("inside Workflow boss)")


def test_a_reference_to_a_job_and_a_script_that_makes_one_are_no_jobs(answers):
    pod = other("v1", "Pod", {"script": f"cat <<E\n{INNER}1\nE\n\tkubectl: [apply"})
    pod["metadata"]["ownerReferences"] = [{"apiVersion": BATCH, "kind": "Job", "name": "run"}]
    assert answers(pod) == []
