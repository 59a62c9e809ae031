import json
import tracemalloc

import pytest
import yaml
from click.testing import CliRunner

from vcspec.cli import main
from vcspec.explain import inputs

NOW = "2025-03-01T12:05:00Z"
DUE = "2025-03-01T12:10:00Z"
JOB = """\
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata:
  name: train
  namespace: ml
spec:
  ttlSecondsAfterFinished: 600
  tasks:
    - template:
        spec:
          restartPolicy: Never
status:
  state:
    phase: Completed
    lastTransitionTime: "2025-03-01T12:00:00Z"
"""
AS_JSON = json.dumps(yaml.safe_load(JOB))
QUEUE = "apiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nmetadata: {name: q}\n"


def explain(text, *arguments, now=NOW):
    result = CliRunner().invoke(main, ["explain", "--now", now, *(arguments or ["-"])], input=text)
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result


def answers(text, now=NOW, status=0):
    result = explain(text, "-", "--output", "json", now=now)
    assert result.exit_code == status, result.stderr
    return json.loads(result.stdout)


def edited(old, new):
    assert old in JOB
    return JOB.replace(old, new)


def test_a_finished_job_is_collectable_its_ttl_after_it_finished():
    assert answers(JOB) == [
        {
            "namespace": "ml",
            "name": "train",
            "collectable_at": DUE,
            "reason": "Completed at 2025-03-01T12:00:00Z, with a TTL of 10m",
            "warnings": [],
        }
    ]


@pytest.mark.parametrize(
    ("old", "new", "due"),
    [
        ("Completed", "Failed", DUE),
        ("Completed", "Terminated", DUE),
        ("600", "600.0", DUE),
        ("600", "0", "2025-03-01T12:00:00Z"),
        ("600", "2147483647", "2093-03-19T15:14:07Z"),
    ],
)
def test_the_deadline_follows_the_model(old, new, due):
    assert answers(edited(old, new))[0]["collectable_at"] == due


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("  ttlSecondsAfterFinished: 600\n", "", "no TTL"),
        ("600", "null", "no TTL"),
        ("Completed", "Aborted", "Aborted"),
        ("Completed", "Completing", "unfinished (Completing)"),
        (JOB[JOB.index("status:") :], "", "unfinished (no status yet)"),
        ('"2025-03-01T12:00:00Z"', "null", "no finish time"),
        ("2025-03-01T12:00:00Z", "0001-01-01T00:00:00Z", "no finish time"),
        ("  name:", "  deletionTimestamp: 2025-03-01T12:01:00Z\n  name:", "already being deleted"),
    ],
)
def test_a_job_that_is_kept_is_given_the_reason(old, new, reason):
    (answer,) = answers(edited(old, new))
    assert answer["collectable_at"] is None
    assert answer["reason"].startswith(reason)


@pytest.mark.parametrize(
    ("now", "warnings"),
    [
        ("2025-03-01T11:59:00Z", ["clock skew: it finished 1m in the future"]),
        ("2025-03-01T12:00:00Z", []),
        (DUE, []),
        ("2025-03-01T14:40:00+01:00", ["overdue by 1h30m"]),
    ],
)
def test_skew_and_lateness_are_warned_of_and_leave_the_deadline_alone(now, warnings):
    (answer,) = answers(JOB, now)
    assert answer["collectable_at"] == DUE
    assert len(answer["warnings"]) == len(warnings)
    assert all(map(str.startswith, answer["warnings"], warnings))


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("AfterFinished", "AfterFinish", "spec.ttlSecondsAfterFinish is misspelt"),
        ("ttlSeconds", "TTLSeconds", "spec.TTLSecondsAfterFinished is misspelt"),
        ("ttlSecondsAfterFinished", "ttl", "spec.ttl is misspelt"),
        ("restartPolicy", "ttlSecondsAfterFinished", "spec.tasks[0].template.spec.ttlSeconds"),
        ("kind: Job", "kind: Job\nttlSecondsAfterFinished: 1", "ttlSecondsAfterFinished is mispl"),
        ("restartPolicy", "imagePullPolicy", "strict field validation would refuse it"),
        ("Completed", "Complete", "'Complete' is not a phase of a Volcano Job; did you mean"),
    ],
)
def test_a_slip_that_the_cluster_would_ignore_is_warned_of(old, new, warning):
    (found,) = answers(edited(old, new))[0]["warnings"]
    assert found.startswith(warning)


def test_fields_that_only_look_like_a_ttl_draw_no_warning():
    more = "  labels: {ttl: x}\n  managedFields: [{fieldsV1: {'f:ttlSecondsAfterFinished': {}}}]\n"
    text = edited("spec:\n  ttl", more + "spec:\n  ttl")
    assert answers(text.replace("restartPolicy", "activeDeadlineSeconds")) == answers(JOB)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("600", "-1", 7, "must be at least 0"),
        ("600", '"600"', 7, 'must be an integer (found "600", in quotes)'),
        ("600", "1.5", 7, "must be an integer"),
        ("600", "10m", 7, "must be an integer (found 10m)"),
        ("600", "true", 7, "must be an integer"),
        ("600", "1e999", 7, "must be an integer"),
        ("600", "2147483648", 7, "must be at most"),
        ("600", "0600", 7, "YAML readers disagree"),
        ("  tasks:", "  queue: root\n  tasks:", 8, "the root queue"),
        ("    - template:", "    - 1\n    - template:", 9, "spec.tasks.0 must be a mapping"),
        ("  name: train\n", "", 3, "neither metadata.name nor"),
        ("v1alpha1", "v1", 1, "the apiVersion"),
        ("12:00:00Z", "12:00:00", 15, "has no time zone"),
        ("2025-03-01", "2025-02-30", 15, "is not a time"),
        ("2025-03-01T12:00", "9999-12-31T23:59", 15, "after the year 9999"),
    ],
)
def test_an_invalid_job_exits_2_with_its_line_after_the_others_are_reported(old, new, line, cause):
    result = explain(f"{edited(old, new)}---\n{JOB}", "-", "--output", "json")
    invalid, other = json.loads(result.stdout)
    assert (result.exit_code, invalid["collectable_at"], other["collectable_at"]) == (2, None, DUE)
    assert cause in invalid["reason"]
    assert result.stderr.startswith(f"vcspec: <stdin>:{line}: ")


SAVED = {
    "bom": JOB.encode("utf-8-sig"),
    "utf-16": JOB.encode("utf-16"),
    "crlf": JOB.replace("\n", "\r\n").encode(),
    "comments and empty documents": f"# ours\n\n---\n---\n{JOB}\n---\n# end\n",
    "anchors": "x: &ten {ttlSecondsAfterFinished: 600}\n".replace("x:", "managedFields:")
    + edited("ttlSecondsAfterFinished: 600", "<<: *ten"),
    "other kinds": f"{QUEUE}---\n{JOB}---\n{edited('batch.volcano.sh/v1alpha1', 'batch/v1')}",
    "list": yaml.safe_dump(
        {"items": list(yaml.safe_load_all(f"{JOB}---\n{QUEUE}")), "kind": "List"}
    ),
    "json": AS_JSON,
    "json list in utf-16": f'{{"items": [{AS_JSON}], "kind": "JobList"}}'.encode("utf-16"),
    "json array": f"[{AS_JSON}]",
    "json stream": f'{{"kind": "Pod"}}\n{AS_JSON}\n',
    "offset": edited("12:00:00Z", "17:30:00+05:30"),
    "fraction": edited("12:00:00Z", "12:00:00.999999999Z"),
    "unquoted time": edited('"2025-03-01T12:00:00Z"', "2025-03-01 12:00:00+00:00"),
    "generateName": edited("  name:", "  generateName:"),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form):
    assert answers(SAVED[form]) == answers(JOB)


@pytest.mark.parametrize("name", ["no", "1e3", "010"])
def test_a_name_that_looks_like_something_else_is_kept(name):
    assert answers(edited("train", name))[0]["name"] == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the input is empty"),
        ("NAME   STATUS\ntrain  Completed\n", "ask for -o yaml or -o json"),
        (edited("kind: Job", "kind: vcjob"), "<stdin>:1: the kind of a Volcano Job is 'Job'"),
        ('{"kind": "Job",\n"kind": "Pod"}', "<stdin>:2: duplicate key 'kind'"),
        ("[" * 100_000, "nest"),
        ("[" * 500 + "]" * 500, "nested deeper than the limit"),
        (AS_JSON.replace('"Never"', "[" * 500 + "]" * 500), "nested deeper than the limit"),
    ],
    ids=["empty", "table", "kind", "duplicate", "unclosed", "deep", "deep in a job"],
)
def test_input_that_is_no_manifest_is_refused_with_the_cause(text, cause):
    result = explain(text)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_input_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr(inputs, "MAX_BYTES", len(JOB) - 1)
    assert "larger than the limit" in explain(JOB).stderr


def peak_memory(*arguments):
    explain(JOB)  # so that no import is counted
    tracemalloc.start()
    try:
        assert explain(JOB, *arguments).exit_code == 0
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_small_input_reserves_little_memory(tmp_path):
    (tmp_path / "job.yaml").write_text(JOB)
    assert peak_memory(str(tmp_path / "job.yaml"), "-") < 2**20


def test_a_long_list_is_not_held_whole(tmp_path):
    job = yaml.safe_load(JOB) | {"more": list(range(300))}
    (path := tmp_path / "jobs.yaml").write_text("items:\n" + f"- {json.dumps(job)}\n" * 200)
    assert peak_memory(str(path)) < 5 * path.stat().st_size


def test_an_item_of_a_list_may_be_made_from_an_earlier_one():
    text = f"items:\n- &a {AS_JSON}\n- *a\n- {{<<: *a, metadata: {{name: b}}}}\n- *a\n"
    assert [answer["name"] for answer in answers(text)] == ["train", "train", "b", "train"]


def test_an_empty_list_is_no_error():
    assert answers("apiVersion: v1\nitems: []\nkind: List\n") == []


def test_a_file_that_cannot_be_read_does_not_hide_the_others(tmp_path):
    result = explain(JOB, str(tmp_path / "missing.yaml"), "-")
    assert result.exit_code == 2
    assert "missing.yaml: No such file" in result.stderr
    assert f"ml/train: collectable at {DUE}" in result.stdout


def test_a_time_with_no_zone_is_refused_for_now_too():
    result = explain(JOB, now="2025-03-01T12:00:00")
    assert result.exit_code == 2
    assert "--now: '2025-03-01T12:00:00' has no time zone" in result.stderr


def test_a_name_cannot_write_to_the_terminal():
    assert explain(edited("train", '"a\\e[2J\\nb"')).stdout.startswith(r"ml/a\x1b[2J\nb: ")
