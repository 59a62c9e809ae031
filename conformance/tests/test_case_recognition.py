"""Which of a project's files `pytest --vcspec-target` takes for cases."""

import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner
from commandline import PASSES

from vcspec.cli import main

POPS = "title: T\ncovers: [MINE-1]\nsteps:\n  - add: web\n  - pop: web\n"
BY_RULES = "title: T\ncovers: [QUEUE-NOT-LOST]\nby_rules: true\nsteps: [pop]\n"
GOOD = {"expects": PASSES, "pops": POPS, "by-rules": BY_RULES}


def without(text, *keys):
    return yaml.dump({k: v for k, v in yaml.safe_load(text).items() if k not in keys})


def slips(text):
    for key, wrong in [
        ("title", "titel"),
        ("title", "summary"),
        ("covers", "cover"),
        ("covers", "COVERS"),
        ("covers", "requirements"),
        ("steps", "step"),
        ("steps", "actions"),
    ]:
        yield wrong, text.replace(key, wrong)
    for key in ("title", "covers", "steps"):
        yield f"no-{key}", without(text, key)
    yield (
        "all-misspelt",
        text.replace("title", "tilte").replace("covers", "cover").replace("steps", "stpes"),
    )
    yield "in-a-list", yaml.dump([yaml.safe_load(text)])
    yield "second-document", "apiVersion: v1\nkind: Pod\n---\n" + text.replace("covers", "cover")
    yield "under-a-key", yaml.dump({"cases": [yaml.safe_load(text)]})
    yield "unclosed", text.replace("]", "", 1).replace("covers", "cover")
    yield "fenced", f"```yaml\n{text}```\n"
    yield "broken-json", json.dumps(yaml.safe_load(text.replace("covers", "cover")))[:-1]


SLIPS = {f"{name}-{how}": text for name, good in GOOD.items() for how, text in slips(good)}
SLIPS |= {
    "only-steps": without(POPS, "title", "covers"),
    "misspelt-verbs-too": POPS.replace("covers", "cover").replace("add", "ad").replace("pop", "po"),
    "tab-and-no-covers": without(POPS, "covers").replace("- pop", "\t- pop"),
    "powershell": POPS.replace("covers", "cover").encode("utf-16"),
    "latin-1": POPS.replace("T\n", "caf\xe9\n").encode("latin-1"),
}
OTHERS = {
    "workflow.yml": "name: CI\non: push\njobs:\n  a:\n    steps:\n      - run: make cover\n",
    "cloudbuild.yaml": "steps:\n  - name: gcr.io/cloud-builders/go\n    args: [test, -cover]\n",
    "azure-pipelines.yml": "trigger: [main]\nsteps:\n  - script: make\n  - task: Go@0\n",
    "codefresh.yml": "title: Build\nsteps:\n  test: {title: Test, image: go}\n",
    "mkdocs.yml": "site_name: S\nnav:\n  - title: a.md\n  - steps: b.md\nx: !!python/name:a.b\n",
    "post.yaml": "title: Bread\ncover: bread.png\nsteps: [start, {knead: 5m}, stop]\n",
    "playbook.yaml": "- title: T\n  tasks:\n    - expect: {command: a}\n    - fail: {msg: b}\n",
    "configmap.yaml": yaml.dump({"apiVersion": "v1", "kind": "ConfigMap", "data": {"a": PASSES}}),
    "chainsaw.yaml": "kind: Test\nspec:\n  steps:\n    - try:\n      - delete: {}\n",
    "helm.yaml": "{{- if .Values.on }}\ntitle: T\nsteps:\n  - name: a\n{{- end }}\n",
    "case.schema.json": CliRunner().invoke(main, ["schema"]).stdout,
    "report.json": json.dumps({"level": "core", "cases": [{"title": "T", "covers": ["A-1"]}]}),
}


def pytest_in(folder, files):
    (folder / "pytest.ini").write_text("[pytest]")
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    command = [sys.executable, "-m", "pytest", "--vcspec-target=reference", "--collect-only", "-q"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def project_of_slips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slips")
    return folder, pytest_in(folder, {f"{name}.yaml": text for name, text in SLIPS.items()})


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_gets_the_error_that_vcspec_run_gives(project_of_slips, monkeypatch, name):
    folder, collected = project_of_slips
    monkeypatch.chdir(folder)
    ran = CliRunner().invoke(main, ["run", f"{name}.yaml"])
    assert (ran.exit_code, collected.returncode) == (2, 2)
    assert "\n" + ran.stderr.removeprefix("vcspec: ") in collected.stdout


def test_cases_are_collected_and_the_files_of_other_tools_are_not(tmp_path):
    collected = pytest_in(tmp_path, OTHERS | {f"{name}.yaml": text for name, text in GOOD.items()})
    assert collected.returncode == 0, collected.stdout
    files = {line.partition("::")[0] for line in collected.stdout.splitlines() if "::" in line}
    assert files - {"vcspec"} == {f"{name}.yaml" for name in GOOD}
