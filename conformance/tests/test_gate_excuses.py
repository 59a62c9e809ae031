"""Which failures of the gate's last step count, once its comparison has passed."""

import pytest

from vcspec import gate
from vcspec.compare.compare import DiffOptions
from vcspec.compare.results import Comparison, Difference, Side
from vcspec.runner.results import CaseResult, Run, TargetRecord

TARGET = TargetRecord(name="fork", version="1")


def failed(name, subject="queue", **more):
    return CaseResult(id=name, title="", covers=[], subject=subject, outcome="failed", **more)


def found_by_search(*broken):
    return failed("vcspec-findings/queue-1", broken=dict.fromkeys(broken))


def ran(*cases, **more):
    verdict = "does not conform" if cases or more else "no new failures"
    return Run(vcspec_version="", target=TARGET, verdict=verdict, cases=list(cases), **more)


@pytest.fixture
def passes(tmp_path, monkeypatch):
    """With an accepted, unexplained difference in the queue that breaks QUEUE-NOT-LOST."""
    (tmp_path / "profile.yaml").write_text("like: volcano\n")
    built = {"base": "", "borrowed": False, "settings": str(tmp_path), "upstream": ""}
    monkeypatch.setattr(gate.gofork, "ask", lambda *_: built | {"drivers": [["old"], ["new"]]})
    words = dict.fromkeys(("id", "requirement", "summary", "found_by", "accepted"), "-")
    waived = Difference(**words, verdict="unexplained", subject="queue", breaks=["QUEUE-NOT-LOST"])
    sides = {role: Side(target=TARGET) for role in ("base", "candidate")}
    comparison = Comparison(vcspec_version="", differences=[waived], **sides)
    monkeypatch.setattr(gate, "compare_targets", lambda *_: comparison)

    def judge(candidate, base=None):
        runs = {"exec:old": base or ran(), "exec:new": candidate}
        monkeypatch.setattr(gate, "run_cases", lambda options, _: runs[options.spec.name])
        found = gate.judge(tmp_path, "main", True, DiffOptions(cases=[]), print)
        return found.verdict == "no new failures"

    return judge


@pytest.mark.parametrize(
    "case",
    [
        failed("queue/pop/order", broken={"QUEUE-PRIORITY": None}),
        failed("scheduler/bind/once", "scheduler"),
        found_by_search(),
        found_by_search("QUEUE-NOT-LOST"),
    ],
)
def test_a_waiver_covers_what_its_reviewer_was_shown(passes, case):
    assert passes(ran(case))


@pytest.mark.parametrize(
    "run",
    [
        ran(failed("collector/ttl/zero", "collector")),
        ran(failed("queue/gauges/drift", stale=True)),
        ran(found_by_search("QUEUE-NOT-LOST", "QUEUE-PRIORITY")),
        ran(failed("queue/pop/order"), problems=["the search could not save its case"]),
        ran(failed("queue/pop/order"), error="the driver exited"),
    ],
)
def test_a_waiver_covers_nothing_else(passes, run):
    assert not passes(run)


def test_a_failure_is_the_bases_too_only_if_it_is_the_same(passes):
    old, new = (failed(f"collector/ttl/{name}", "collector") for name in ("old", "new"))
    assert passes(ran(old, failed("queue/pop/order")), base=ran(old))
    assert not passes(ran(old, new), base=ran(old))
    assert not passes(ran(old, error="the driver exited"), base=ran(old))
