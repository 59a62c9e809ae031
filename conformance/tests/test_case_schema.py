import json

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from vcspec import yamlfile
from vcspec.cases.loader import builtin_cases, load_file
from vcspec.cli import main
from vcspec.errors import InputError

HEAD = "title: t\ncovers: [MINE-1]\n"


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(CliRunner().invoke(main, ["schema"]).stdout)
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_every_built_in_case_fits_the_schema(validator):
    paths = {case.path for case in builtin_cases()}
    documents = [d for path in paths for d in yamlfile.read(path) if "apiVersion" not in d]
    assert len(documents) == len(builtin_cases())
    assert [d["title"] for d in documents if not validator.is_valid(yamlfile.typed(d))] == []


@pytest.mark.parametrize(
    "text",
    [
        HEAD + "steps: [{add: 1e3}, {advance: 0}, {pop: 1e3}]",
        HEAD + "steps: [{add: {pod: a-1..3, urgency: 100}}, pop, {expect: {waiting: 0}}]",
        HEAD + "steps: [{repeat: {times: 2, steps: [{pop: {outcome: blocked}}]}}, {close: }]",
        HEAD + "steps: [{create_job: {job: a, manifest: minimal-job.yaml}}, {expect: {kept: [a]}}]",
    ],
)
def test_the_schema_accepts_what_the_loader_accepts(validator, tmp_path, text):
    (path := tmp_path / "case.yaml").write_text(text)
    assert load_file(path, "case")
    validator.validate(yamlfile.typed(yamlfile.read(path)[0]))


@pytest.mark.parametrize(
    "mistake",
    [
        "{ad: a}",
        "add",
        "expect",
        "{add: Web}",
        "{add: {pod: b, priorty: 1}}",
        "{add: {pod: b, priority: high}}",
        "{add: b, delete: b}",
        "{advance: 5}",
        "{advance: soon}",
        "{event: Node/Born}",
        "{pop: {outcome: maybe}}",
        "{expect: {}}",
        "{expect: {active: a}}",
        "{expect: {pods: {a: {tries: 1}}}}",
        "{repeat: {times: 2, steps: [{ad: a}]}}",
    ],
)
def test_schema_and_loader_both_refuse_a_bad_step(validator, tmp_path, mistake):
    assert_both_refuse(validator, tmp_path, HEAD + f"steps: [{{add: a}}, {mistake}, {{pop: a}}]")


@pytest.mark.parametrize(
    "head",
    [
        "covers: [MINE-1]\n",
        "title: t\ncovers: []\n",
        "title: t\ncovers: [QUEUE-ADDD]\n",
        HEAD + "format: 2\n",
        HEAD + "when: {never-parks: true}\n",
        HEAD + "given: {backoff: 1s}\n",
        HEAD + "given: {max_backoff: 10}\n",
    ],
)
def test_schema_and_loader_both_refuse_a_bad_heading(validator, tmp_path, head):
    assert_both_refuse(validator, tmp_path, head + "steps: [{add: a}, {pop: a}]")


def assert_both_refuse(validator, folder, text):
    (path := folder / "case.yaml").write_text(text)
    assert not validator.is_valid(yamlfile.typed(yamlfile.read(path)[0]))
    with pytest.raises(InputError):
        load_file(path, "case")
