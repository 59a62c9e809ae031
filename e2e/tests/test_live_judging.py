"""A slow machine gives another attempt, never a verdict."""

from contextlib import closing, nullcontext
from unittest.mock import Mock

import pytest
from live_support import serving, write_kubeconfig

from vcspec.base import Given
from vcspec.cases.case import Scenario
from vcspec.subjects.collector.expect import CollectorExpect
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.kube.kubeconfig import connect
from vcspec_e2e.kube.run import LiveRun
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.base import Controls
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt

KEPT, GONE = CollectorExpect(kept=["a"]), CollectorExpect(gone=["a"])


class Judge(Attempt):
    lasting, overshot, perform = CollectorAttempt.lasting, CollectorAttempt.overshot, None


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    config = tmp_path_factory.mktemp("judging") / "config"
    with (
        serving(lambda request: request.answer(200, {})) as server,
        connect("test", write_kubeconfig(config, server)) as api,
    ):
        run = LiveRun(api, tolerance=0.05, skew=0, timeout=1)
        with closing(run.clock):
            yield run


@pytest.fixture
def judge(run, monkeypatch):
    """Of a Job that is `before`, and `after` once the collector has caught up."""

    def judge(step, before, after, stalled=False, overdue=-0.2):
        calm = Mock(side_effect=Behind("stalled") if stalled else None)
        monkeypatch.setattr(run.clock, "require_calm", calm)
        seen = [before]
        attempt = Judge(run, Scenario("collector", Given(), ()), Controls())
        attempt.catch_up = lambda since: seen.append(after)
        state = attempt.judge(
            step,
            run.clock.earliest() - overdue,
            lambda: {"objects": {} if seen[-1] == "gone" else {"a": seen[-1]}},
        )
        return state["objects"].get("a", "gone")

    return judge


def test_a_job_counts_as_kept_only_once_the_collector_has_caught_up(judge):
    assert judge(KEPT, "kept", "gone", overdue=-5) == "gone"


def test_a_job_that_stays_although_the_collector_has_caught_up_is_a_verdict(judge):
    assert judge(GONE, "kept", "kept") == "kept"


def test_a_backlog_at_the_end_of_the_tolerance_is_no_verdict(judge):
    with pytest.raises(Behind, match="still catching up"):
        judge(GONE, "kept", "gone")


def test_a_first_look_after_the_tolerance_is_no_pass(judge):
    with pytest.raises(Behind, match="before we could look"):
        judge(GONE, "gone", "gone", overdue=1)


@pytest.mark.parametrize(
    ("step", "found", "void"), [(KEPT, "kept", True), (GONE, "kept", True), (KEPT, "gone", False)]
)
def test_a_stall_voids_everything_but_an_early_delete(judge, step, found, void):
    with pytest.raises(Behind, match="stalled") if void else nullcontext():
        assert judge(step, found, found, stalled=True, overdue=-0.5) == found
