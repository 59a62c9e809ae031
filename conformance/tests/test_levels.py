"""A case is judged by its expectations, and by the rules of its subject."""

from collections.abc import Iterator

import pytest

from vcspec.base.verbs import Advance
from vcspec.cases.loader import load_file
from vcspec.runner.execute import run_case
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES
from vcspec_reference.history import Breach, History, rule

PROFILE = PROFILES["volcano"].without_defects()


@pytest.fixture
def judged(tmp_path):
    def judge(steps, covers="OURS-1", target=None, **options):
        path = tmp_path / "case.yaml"
        path.write_text(f"title: T\ncovers: [{covers}]\nsteps: {steps}\n")
        (case,) = load_file(path, "case")
        return run_case(case, target or ReferenceTarget(PROFILE), PROFILE, **options)

    return judge


@rule("QUEUE-DELETE", provoked_by=["fail"])
def backoff_never_ends(history: History) -> Iterator[Breach]:
    """No queue keeps this one."""
    for moment in history:
        for pod in moment.changed("backoff"):
            if pod in moment.before["backoff"] and pod in moment.state["active"]:
                yield Breach(moment, f"{pod} left backoffQ")


def test_a_rule_that_is_broken_in_the_closing_steps_fails_the_case(judged, monkeypatch):
    monkeypatch.setattr(SUBJECTS["queue"], "rules", [backoff_never_ends])
    monkeypatch.setattr(SUBJECTS["queue"], "closing", lambda history: [Advance(by=5000)])
    result = judged("[add: web, pop: web, fail: web]", level="core")
    (breach,) = result.levels.breaches
    assert (result.outcome, result.failure) == ("failed", None)
    assert (breach.why, breach.step, breach.time_ms) == ("web left backoffQ", 3, 5000)
    assert breach.closing == [{"advance": "5s"}]
