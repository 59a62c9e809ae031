"""A list of known failures excuses what it names, and nothing else."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
import yaml
from commandline import FAILS, PASSES, write_cases

from vcspec.errors import Died
from vcspec.reports import terminal
from vcspec.runner import runner
from vcspec.runner.plan import RunOptions
from vcspec.runner.runner import run_cases
from vcspec.targets.base import TargetSpec
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES, Profile, Trait

SOUND = PROFILES["volcano"].without_defects()
GAUGES = """
title: A pod that becomes gated changes its gauge
covers: [QUEUE-GAUGES]
steps:
  - add: web
  - pop: web
  - fail: {pod: web, rejectors: [Fit]}
  - gate: {pod: web, by: Quota}
  - activate: web
  - expect: {gauges: {gated: 1}, cycle: 1}
"""
SEVEN = dict.fromkeys(["active", "backoff", "unschedulable", "gated"], 7)
DRIFT = {"case": "gauges", "defect": "gauges-drift", "step": 6}


class Drifting(ReferenceTarget):
    """Has that defect, and shows these parts of the state once a pod is parked."""

    def __init__(self, real_time=False, **parts):
        super().__init__(Profile("volcano", SOUND.traits | {Trait.GAUGES_DRIFT}))
        self.info = replace(self.info, real_time=real_time)
        self._parts = parts

    @contextmanager
    def session(self, scenario):
        with super().session(scenario) as send:

            def altered(step):
                reply = send(step)
                if reply["state"]["parked"]:
                    reply["state"] = {**reply["state"], **self._parts}
                return reply

            yield altered


@pytest.fixture
def with_known(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = PASSES + "when: {volcano-phases: false}\n"
    write_cases(tmp_path, good=PASSES, bad=FAILS, gauges=GAUGES, other=other)

    def run(*entries, only=("good", "bad"), target=None, **options):
        (tmp_path / "known.yaml").write_text(yaml.dump({"known_failures": list(entries)}))
        if target:
            monkeypatch.setattr(runner, "open_target", contextmanager(lambda _: (yield target)))
        selectors = [name if "/" in name else f"cases/{name}.yaml" for name in only]
        options |= {"selectors": selectors, "known_failures": tmp_path / "known.yaml"}
        ran = run_cases(RunOptions(spec=TargetSpec("reference"), **options))
        return ran.exit_code, [case.outcome for case in ran.cases], terminal.render(ran)

    return run


def ours(case, **more):
    return {"case": case, "defect": "ours", **more}


@pytest.mark.parametrize(
    ("entries", "status", "outcomes"),
    [
        ([ours("bad")], 0, ["passed", "known"]),
        ([ours("bad", step=2, found=["web in activeQ"])], 0, ["passed", "known"]),
        ([ours("bad"), ours("good")], 1, ["failed", "known"]),
        ([ours("bad", racy=True), ours("good", racy=True)], 1, ["passed", "failed"]),
        (
            [ours("bad", racy=True, found=["web in activeQ"]), ours("good", racy=True)],
            0,
            ["passed", "known"],
        ),
        (
            [{"case": "bad", "defect": "refused-bind-hides-room", "racy": True}],
            1,
            ["passed", "failed"],
        ),
        ([ours("bad", step=1)], 1, ["passed", "failed"]),
        ([ours("bad", step=2, found=["web parked"])], 1, ["passed", "failed"]),
        ([ours("bad"), ours("queue/backoff/whole-window")], 0, ["passed", "known"]),
    ],
    ids=[
        "bare",
        "full",
        "passes",
        "racy-anyhow",
        "racy",
        "racy-defect",
        "step",
        "found",
        "not-selected",
    ],
)
def test_an_entry_holds_only_while_all_that_it_says_is_so(with_known, entries, status, outcomes):
    assert with_known(*entries)[:2] == (status, outcomes)


def test_a_known_failure_that_matches_no_case_fails_the_run(with_known):
    status, _, text = with_known(ours("bad"), ours("goood"))
    assert status == 1
    assert "'goood' matches no case; did you mean 'good'?" in text


@pytest.mark.parametrize(
    ("target", "outcome"),
    [
        (Drifting(), "known"),
        (Drifting(gauges=SEVEN), "failed"),
        (Drifting(cycle=7), "failed"),
        (Drifting(real_time=True, gauges=SEVEN), "known"),
        (Drifting(real_time=True, cycle=7), "failed"),
    ],
    ids=["the-defect", "another-value", "another-part", "live-value", "live-part"],
)
def test_a_defect_of_the_model_hides_no_other_bug_at_its_step(with_known, target, outcome):
    assert with_known(DRIFT, only=["gauges"], target=target)[1] == [outcome]


@pytest.mark.parametrize(("real_time", "status"), [(False, 1), (True, 0)])
def test_an_entry_that_does_not_apply_is_told_and_fails_unless_live(with_known, real_time, status):
    ran = with_known(ours("other"), only=["good", "other"], target=Drifting(real_time))
    assert ran[0] == status
    assert "the known failure 'other' does not apply" in ran[2]


@pytest.mark.parametrize(("target", "outcome"), [(Drifting(), "known"), (None, "failed")])
def test_at_the_core_level_an_entry_is_stale_only_if_it_is_at_the_exact_one(
    with_known, target, outcome
):
    assert with_known(DRIFT, only=["gauges"], target=target, level="core")[1] == [outcome]


class Crashing(Drifting):
    """Dies in the closing steps, which come after the step that shows its defect."""

    @contextmanager
    def session(self, scenario):
        with super().session(scenario) as send:

            def mortal(step):
                if step.verb == "ungate":
                    raise Died("the driver crashed", "crash", "")
                return send(step)

            yield mortal


def test_a_known_failure_hides_no_crash_that_comes_after_it(with_known):
    status, outcomes, text = with_known(DRIFT, only=["gauges"], target=Crashing())
    assert (status, outcomes) == (1, ["failed"])
    assert "the driver crashed" in text
