"""The scripts of the workflow for forks, on a small repository. A stand-in answers for vcspec."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from vcspec.resources import FIXTURES

pytestmark = pytest.mark.go

WORKFLOW = yaml.safe_load((FIXTURES / "workflows" / "upgrade-gate.yml").read_text())
PROFILE = "hack/vcspec/profile.yaml"
DRIVER = {
    "hack/vcspec/main.go": 'package main; import "fork/queue"; func main() { println(queue.Says) }',
    PROFILE: "like: volcano\ndefects: [never-parks]\n",
}
STAND_IN = """#!/bin/sh
echo "$1 $(./before 2>&1) $(./after 2>&1)" >> calls
touch diff.md run.md
[ "$1" != diff ] || echo "$DIFFERENCES" > diff.json
[ "$1" != profile ] || printf 'like: volcano\\ndefects: [never-parks]\\n'
"""


def queue(says):
    return {"queue/queue.go": f'package queue\n\nconst Says = "{says}"\n'}


class Fork:
    def __init__(self, folder, files):
        self.folder, self.checkout = folder, folder / "candidate"
        self.checkout.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit({"go.mod": "module fork\n\ngo 1.21\n", **queue("old"), **files})

    def git(self, *words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *who, *words], cwd=self.checkout, check=True, capture_output=True)

    def commit(self, files):
        for name, text in files.items():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            (self.checkout / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--message=change")

    def pull_request(self, files, meanwhile=None, gained=()):
        """Returns the errors of the steps that failed, and what vcspec was asked to do."""
        self.git("switch", "--create", "branch")
        self.commit(files)
        self.git("switch", "main")
        if meanwhile:
            self.commit(meanwhile)
        self.git("merge", "--no-ff", "--message=merge", "branch")
        (tools := self.folder / "bin").mkdir()
        for name, text in {"vcspec": STAND_IN, "pip": "#!/bin/sh\n"}.items():
            (tools / name).write_text(text)
            (tools / name).chmod(0o755)
        outputs, calls = self.folder / "outputs", self.folder / "calls"
        outputs.touch()
        calls.touch()
        env = os.environ | {
            "PATH": os.pathsep.join(
                map(str, [tools, Path(sys.executable).parent, os.environ["PATH"]])
            ),
            "GITHUB_OUTPUT": str(outputs),
            "GITHUB_STEP_SUMMARY": str(self.folder / "summary"),
            "VCSPEC_SOURCE": "vcspec",
            "DIFFERENCES": json.dumps({"differences": [{"id": f"gained:{n}"} for n in gained]}),
        }
        errors = []
        for step in WORKFLOW["jobs"]["diff"]["steps"]:
            if "run" in step and ("if" not in step or "changed=true" in outputs.read_text()):
                folder = self.folder / step.get("working-directory", "")
                command = ["bash", "-e", "-c", step["run"]]
                done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
                errors += [done.stderr.strip()] * bool(done.returncode)
        return errors, calls.read_text().splitlines()


def test_it_ends_at_once_if_nothing_that_the_driver_links_has_changed(tmp_path):
    fork = Fork(tmp_path, DRIVER)
    change = {"other/other.go": "package other\n", "README.md": "words"}
    assert fork.pull_request(change, meanwhile=queue("theirs")) == ([], [])
    assert "Nothing was run" in (tmp_path / "summary").read_text()


def test_it_compares_with_what_the_base_branch_has_become(tmp_path):
    change = {"queue/more.go": "package queue\n"}
    errors, calls = Fork(tmp_path, DRIVER).pull_request(change, meanwhile=queue("theirs"))
    assert (errors, calls) == ([], [f"{name} theirs theirs" for name in ("diff", "run", "fuzz")])


def test_it_works_for_the_pull_request_that_adds_it(tmp_path):
    errors, calls = Fork(tmp_path, {}).pull_request(DRIVER | queue("new"))
    assert (errors, calls) == ([], [f"{n} old new" for n in ("diff", "profile", "run", "fuzz")])


@pytest.mark.parametrize("base", [DRIVER, {}])
def test_a_pull_request_cannot_list_its_own_regression_as_known(tmp_path, base):
    change = DRIVER | {PROFILE: "like: volcano\ndefects: [never-parks, gauges-drift]\n"}
    errors, _ = Fork(tmp_path, base).pull_request(change)
    assert errors == ["profile.yaml lists defects that the base's does not: gauges-drift"]


@pytest.mark.parametrize("defects", ["[]", "[never-parks, refused-add-drifts]"])
def test_it_may_take_out_a_defect_and_list_one_that_the_comparison_has_passed(tmp_path, defects):
    change = {PROFILE: f"like: volcano\ndefects: {defects}\n"}
    errors, _ = Fork(tmp_path, DRIVER).pull_request(change, gained=["refused-add-drifts"])
    assert errors == []
