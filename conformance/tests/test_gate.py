"""`vcspec gate` from end to end, as the workflow for forks runs it, on a small repository."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

from vcspec import gate
from vcspec.cases.loader import select_cases
from vcspec.compare.compare import DiffOptions
from vcspec.errors import InputError
from vcspec.reports.formats import page
from vcspec.resources import FIXTURES
from vcspec.runner.runner import run_cases

pytestmark = pytest.mark.go

HERE = Path(__file__).parent
WORKFLOW = yaml.safe_load((FIXTURES / "workflows" / "upgrade-gate.yml").read_text())
PROFILE, WAIVERS = "hack/vcspec/profile.yaml", "hack/vcspec/accepted.yaml"
UPSTREAM = "hack/vcspec/upstream"
DRIVER = {"hack/vcspec/main.go": (HERE / "small_fork/main.go.txt").read_text()}
DATA_RACE = "race:queue/data-race in queue.(*queue).Event"
VERSION = """package version

func Defects() []string {{
	defects := []string{{{0}}}
	if len(defects) > {1} {{
		println({1})
	}}
	return defects
}}
"""


def version(*defects, most=9):
    return {"version/version.go": VERSION.format(json.dumps(defects)[1:-1], most)}


def accepts(difference):
    return {WAIVERS: f"accept:\n  - difference: {difference}\n    reason: Reviewed.\n"}


def profile(*defects):
    return {PROFILE: f"like: volcano\ndefects: {json.dumps(defects)}\n"}


def queue(fault=""):
    text = (HERE / "racy_queue/main.go").read_text()
    text = text[: text.index("func main")] + text[text.index("type queue") :]
    for old, new in {
        "package main": "package queue",
        '\t"os"\n': "",
        '\t"vcspec/kit"\n': "",
        '"vcspec/kit/': '"small.test/fork/hack/vcspec/kit/',
        'os.Getenv("RACY_QUEUE_FAULT")': f'"{fault}"',
        "newQueue": "New",
    }.items():
        text = text.replace(old, new)
    return {"queue/queue.go": text}


class Fork:
    def __init__(self, folder, files):
        self.folder, self.checkout = folder, folder / "a fork"
        self.checkout.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        self.commit(
            {"go.mod": "module small.test/fork\n\ngo 1.25\n", **queue(), **version(), **files}
        )

    def git(self, *words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", *who, *words]
        return subprocess.run(command, cwd=self.checkout, check=True, capture_output=True).stdout

    def write(self, files):
        for name, text in files.items():
            (self.checkout / name).parent.mkdir(parents=True, exist_ok=True)
            (self.checkout / name).write_text(text)

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "--message=change")

    def shell(self, script):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        env = {"PATH": path, "RUNNER_TEMP": str(self.folder)}
        env["GITHUB_STEP_SUMMARY"] = str(self.folder / "summary")
        done = subprocess.run(
            ["bash", "-e", "-c", script],
            cwd=self.checkout,
            env=os.environ | env,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr
        self.output = done.stdout + done.stderr
        return done.returncode

    def gate(self, script="vcspec gate main"):
        """Returns the status, and the JSON report if there is one."""
        file = self.folder / "gate.json"
        status = self.shell(f"{script} --steps 10 --rounds 100 --report json:../gate.json")
        return status, json.loads(file.read_text()) if file.exists() else None

    def pull_request(self, files, meanwhile=None):
        self.git("switch", "--create", "branch")
        self.commit(files)
        self.git("switch", "main")
        if meanwhile:
            self.commit(meanwhile)
        self.git("merge", "--no-ff", "--message=merge", "branch")
        *_, judge, show = WORKFLOW["jobs"]["diff"]["steps"]
        ended = self.gate(judge["run"])
        output = self.output
        assert self.shell(show["run"]) == 0
        self.summary, self.output = (self.folder / "summary").read_text(), output
        assert self.git("status", "--porcelain") == b""
        return ended


def differences(report):
    return [difference["id"] for difference in report["comparison"]["differences"]]


def test_it_ends_at_once_if_the_pull_request_changes_nothing_that_the_driver_links(tmp_path):
    fork = Fork(tmp_path, DRIVER)
    change = {"shards/shards.go": "package shards\n\nfunc Split() { println() }\n", "README": ""}
    change["queue/queue_test.go"] = "package queue\n"
    status, report = fork.pull_request(change, meanwhile=version("gauges-drift"))
    assert (status, report["comparison"]) == (0, None)
    assert "Nothing was run" in fork.summary
    assert "| shards/shards.go | Split | 1 of 1 added |" in fork.summary
    assert not (fork.checkout / "hack/vcspec/_build/candidate").exists()


def test_the_pull_request_that_adds_it_passes_and_learns_which_of_its_lines_ran(tmp_path):
    fork = Fork(tmp_path, version("gauges-drift"))
    change = version("gauges-drift", most=8)
    change["version/shards.go"] = "package version\n\nfunc init() { _ = Defects() }\n"
    status, report = fork.pull_request(DRIVER | profile("gauges-drift") | change)
    assert (status, differences(report)) == (0, []), fork.output
    assert report["comparison"]["raced"] == ["the queue", "the queue with the race detector"]
    assert report["run"]["generated_steps"] == 30
    assert fork.output.startswith("3 of 5 changed statements ran")
    assert report["changes"]["not_judged"] == ["version/shards.go: init"]
    assert "NOT JUDGED    version/shards.go: init" in fork.output
    assert "ran with the candidate's" in fork.summary
    assert "| version/version.go | Defects | 1 of 2 added, 1 of 2 removed |" in fork.summary


@pytest.fixture
def judged(tmp_path, monkeypatch):
    """The gate on the working tree, with a few cases in place of all."""
    cases = ["queue/gauges"]
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setattr(gate, "run_cases", lambda o, say: run_cases(replace(o, selectors=cases)))

    def judge(before, after, rounds=0):
        fork = Fork(tmp_path, DRIVER | before)
        fork.write(after)
        changed = fork.git("status", "--porcelain")
        how = DiffOptions(seed=0, steps=0, rounds=rounds, timeout=30, cases=select_cases(cases))
        found = gate.judge(fork.checkout / "hack/vcspec", "main", True, how, lambda status: None)
        assert fork.git("status", "--porcelain") == changed
        ids = [difference.id for difference in found.comparison.differences]
        return found.verdict == "no new failures", ids, page("gate.txt", gate=found)

    return judge


def test_a_regression_is_not_blessed_by_its_own_profile_or_by_a_spent_waiver(judged):
    change = version("gauges-drift") | profile("gauges-drift", "admitted-add-drifts")
    passes, ids, text = judged(profile() | accepts("gained:gauges-drift"), change)
    assert (passes, ids) == (False, ["gained:gauges-drift"])
    assert "UNACCEPTED gained:gauges-drift" in text
    assert "profile.yaml claims what no difference shows: gained:admitted-add-drifts\n" in text


def test_a_regression_that_is_waived_and_listed_passes(judged):
    change = version("gauges-drift") | profile("gauges-drift") | accepts("gained:gauges-drift")
    assert judged(profile(), change)[:2] == (True, ["gained:gauges-drift"])


def test_a_fix_fails_while_the_profile_has_its_defect(judged):
    passes, ids, text = judged(version("gauges-drift") | profile("gauges-drift"), version())
    assert (passes, ids) == (False, ["fixed:gauges-drift"])
    assert "the profile has gauges-drift; remove that defect" in text


@pytest.mark.parametrize(
    ("fault", "race"),
    [("park-after-check", "race:queue/left-parked"), ("unlocked-counter", DATA_RACE)],
)
def test_a_new_race_is_one_finding_and_the_waiver_of_another_does_not_cover_it(judged, fault, race):
    passes, ids, text = judged({}, queue(fault) | accepts("race:queue/lost"), rounds=200)
    assert (passes, ids) == (False, [race]), text
    assert "not measured  queue/queue.go: fault" in text
    assert "ran with the candidate's" not in text


def test_a_race_can_be_waived_by_its_name(judged):
    change = queue("unlocked-counter") | accepts(DATA_RACE)
    assert judged({}, change, rounds=200)[:2] == (True, [DATA_RACE])


def test_a_race_and_a_failure_that_the_base_has_too_are_not_blamed_on_the_change(judged):
    base = queue("park-after-check") | version("gauges-drift") | profile()
    passes, ids, text = judged(base, {}, rounds=200)
    assert (passes, ids) == (True, [])
    assert "do not count: the base has each of them too" in text


def test_raising_the_upstream_release_demands_its_changes(judged):
    passes, _, text = judged({UPSTREAM: "1.35\n"}, {UPSTREAM: "\ufeff1.36\r\n"})
    assert not passes
    assert "UNACCEPTED missing:" in text


@pytest.mark.parametrize("text", ["", "v1.36.0\n"])
def test_an_upstream_file_without_a_release_is_refused(judged, text):
    with pytest.raises(InputError, match="upstream:1: write only a release"):
        judged({UPSTREAM: "1.35\n"}, {UPSTREAM: text})


def test_what_keeps_it_from_running_is_told_and_never_green(tmp_path):
    fork = Fork(tmp_path, DRIVER)
    assert fork.gate("vcspec gate mian") == (2, None)
    assert "mian: no commit" in fork.output
    assert fork.gate("vcspec gate main --kit queue") == (2, None)
    assert "queue: has no main.go" in fork.output
    assert fork.pull_request({"version/more.go": "package version\n\nvar _ = absent\n"}) == (
        3,
        None,
    )
    assert "undefined: absent" in fork.output
    assert "could not be run" in fork.summary
