"""Cases and manifests mean the same however they were saved."""

import json

import pytest
import yaml
from commandline import PASSES

from vcspec.base import Expect
from vcspec.base.manifests import load_job
from vcspec.cases.loader import builtin_cases, load_file, select_cases
from vcspec.resources import FIXTURES
from vcspec.subjects.admission.verbs import AdmitEdit, AdmitJob

JOB = yaml.safe_load((FIXTURES / "manifests/ten-minute-job.yaml").read_text())
OTHER = {"apiVersion": "batch/v1", "kind": "Job", "spec": {"ttlSecondsAfterFinished": 1}}


def steps_of(tmp_path, saved):
    path = tmp_path / "case.yaml"
    path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    (case,) = load_file(path, "case")
    return [step.written() for step in case.scenario.steps]


SAVED = {
    "bom": PASSES.encode("utf-8-sig"),
    "powershell": PASSES.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": ("\ufeff" + PASSES).encode("utf-16-be"),
    "utf-16-unmarked": PASSES.encode("utf-16-le"),
    "utf-32": PASSES.encode("utf-32"),
    "comments": "# why\n\n" + PASSES.replace("\n", "  # note\n\n"),
    "empty-documents": f"---\n---\n{PASSES}...\n---\n# nothing\n",
    "anchor-again": PASSES.replace("Added", "&pod Added")
    .replace("add: web", "add: &pod web")
    .replace("[web]", "[*pod]"),
    "anchor-in-manifest": "{apiVersion: v1, kind: Pod, name: &pod web}\n---\n"
    + PASSES.replace("[web]", "[*pod]"),
    "anchors": PASSES.replace("add: web", "add: &pod web").replace("[web]", "[*pod]"),
    "merge-key": PASSES.replace("{active: [web]}", "{<<: {active: []}, active: [web]}"),
    "json": json.dumps(yaml.safe_load(PASSES), indent="\t"),
    "json-with-escapes": json.dumps({**yaml.safe_load(PASSES), "title": "\U0001f30b"}),
    "beside-a-manifest": yaml.dump(JOB) + "---\n" + PASSES,
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_case_is_the_same_however_it_was_saved(tmp_path, saved):
    assert steps_of(tmp_path, saved) == [{"add": "web"}, {"expect": {"active": ["web"]}}]


@pytest.mark.parametrize("name", ["no", "1e3", "010", "true", "0x1f", "2024-01-01"])
def test_a_name_that_looks_like_another_type_is_kept(tmp_path, name):
    expected = [{"add": name}, {"expect": {"active": [name]}}]
    assert steps_of(tmp_path, PASSES.replace("web", name)) == expected


def test_ranges_and_repeats_are_written_out_and_keep_their_step_numbers(tmp_path):
    text = """
        title: T
        covers: [MINE-1]
        steps:
          - add: p-09..10
          - repeat: {times: 2, steps: [pop, {advance: 1s}]}
          - expect: {in_flight: [p-09..10]}
    """
    assert steps_of(tmp_path, text) == [
        {"add": "p-09"},
        {"add": "p-10"},
        *["pop", {"advance": "1s"}] * 2,
        {"expect": {"in_flight": ["p-09", "p-10"]}},
    ]
    assert load_file(tmp_path / "case.yaml", "case")[0].numbers == (1, 1, 2, 2, 2, 2, 3)


def test_a_range_may_have_as_many_names_as_the_limit(tmp_path):
    text = "title: T\ncovers: [QUEUE-NOT-LOST]\nby_rules: true\nsteps: [{add: p-1..10000}]"
    assert steps_of(tmp_path, text) == [{"add": f"p-{n}"} for n in range(1, 10_001)]


def test_a_range_may_have_long_numbers_and_stand_in_any_list(tmp_path):
    text = "title: T\ncovers: [MINE-1]\nsteps: [{add: RANGE}, {pop: {any_of: [RANGE]}}]"
    *_, pop = steps_of(tmp_path, text.replace("RANGE", "p-99999..100000"))
    assert pop == {"pop": {"any_of": ["p-99999", "p-100000"]}}


def test_a_folder_gives_the_cases_of_linked_folders_and_not_of_hidden_ones(tmp_path):
    for name in ("mine/a.yaml", "mine/.git/b.yaml", "elsewhere/c.YML"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(PASSES)
    (tmp_path / "mine/linked").symlink_to("../elsewhere")
    (tmp_path / "mine/loop").symlink_to(".")
    assert [case.id for case in select_cases([str(tmp_path / "mine")])] == ["a", "linked/c"]


MANIFESTS = {
    "list": [{"apiVersion": "v1", "kind": "List", "items": [OTHER, JOB]}],
    "among-other-kinds": [OTHER, None, JOB, {"apiVersion": "v1", "kind": "ConfigMap"}],
    "from-a-cluster": [
        {
            **JOB,
            "metadata": {**JOB["metadata"], "uid": "1", "resourceVersion": "7"},
            "status": {"state": {"phase": "Running"}},
        }
    ],
}


@pytest.mark.parametrize("documents", MANIFESTS.values(), ids=MANIFESTS)
def test_the_volcano_job_of_a_manifest_is_found(tmp_path, documents):
    (tmp_path / "job.yaml").write_text(yaml.dump_all(documents))
    assert load_job("job.yaml", tmp_path) == JOB


def test_a_job_with_generate_name_is_given_a_name(tmp_path):
    (tmp_path / "job.yaml").write_text(yaml.dump({**JOB, "metadata": {"generateName": "run-"}}))
    assert load_job("job.yaml", tmp_path) == {**JOB, "metadata": {"name": "run-job"}}


def test_a_manifest_of_two_jobs_is_ambiguous(tmp_path):
    (tmp_path / "job.yaml").write_text(yaml.dump_all([JOB, JOB]))
    with pytest.raises(ValueError, match="holds 2 Volcano Jobs"):
        load_job("job.yaml", tmp_path)


def test_a_driver_is_sent_every_argument_as_plain_json_and_no_expectation():
    steps = (step for case in builtin_cases() for step in case.scenario.steps)
    for step in steps:
        if not isinstance(step, Expect | AdmitJob | AdmitEdit):
            arguments = step.model_dump(mode="json", exclude=set(step.expectations))
            assert json.loads(json.dumps(step.message())) == {"verb": step.verb, **arguments}
