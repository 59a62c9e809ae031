"""`vcspec diff` as a required check: what passes with no waiver, and what never does."""

import json
import shlex
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from faults.fault import catalogue
from faults.target import FaultyTarget

from vcspec.cases.loader import select_cases
from vcspec.cli import main
from vcspec.compare.accept import waive
from vcspec.compare.compare import DiffOptions, compare
from vcspec.compare.port import Upgrade
from vcspec.errors import InputError
from vcspec.reports import comparison as words
from vcspec.reports.formats import COMPARISON_FORMATS, page
from vcspec.requirements import requirements
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait
from vcspec_reference.profiles import Profile
from vcspec_reference.scheduler import scheduler

UPGRADE = Upgrade("1.35..1.36")
PORT = set(UPGRADE.changes)
NEW_DEFECTS = {Trait.REFUSED_ADD_DRIFTS}
OF_THE_PORT = ["queue/pop", "queue/metrics", "queue/gauges", "queue/order"]
PARKS = {Trait.NEVER_PARKS, Trait.HINT_HAS_NO_PLUGIN}


def volcano(toggled=()):
    return ReferenceTarget(Profile("volcano", PROFILES["volcano"].traits ^ set(toggled)))


def gate(base, candidate, cases, upgrade=None):
    return compare(
        base, candidate, DiffOptions(cases=select_cases(cases), steps=0, upgrade=upgrade)
    )


def unaccepted(found):
    return {difference.id for difference in found.unaccepted}


def test_a_whole_port_passes_with_no_waiver_and_says_what_it_cannot_see():
    found = gate(volcano(), volcano(PORT), OF_THE_PORT, UPGRADE)
    assert (found.exit_code, len(found.differences)) == (0, len(PORT))
    text = COMPARISON_FORMATS["markdown"](found)
    assert text.startswith("# Passes: 3 fixes, 2 expected changes\n")
    assert "PopSpecificPod" in text.partition("## Changed upstream, and not seen here")[2]


def test_a_port_may_leave_out_a_defect_that_upstream_gained():
    found = gate(volcano(), volcano(PORT - NEW_DEFECTS), OF_THE_PORT, UPGRADE)
    assert (found.exit_code, len(found.differences)) == (0, len(PORT - NEW_DEFECTS))


@pytest.mark.parametrize(
    "dropped", sorted(PORT - NEW_DEFECTS, key=list(Trait).index), ids=lambda t: t.id
)
def test_a_change_that_is_not_ported_fails(dropped):
    found = gate(volcano(), volcano(PORT - {dropped}), OF_THE_PORT, UPGRADE)
    assert (found.exit_code, unaccepted(found)) == (1, {f"missing:{dropped.id}"})
    assert found.unaccepted[0].scenario


@pytest.mark.parametrize(
    ("toggled", "name"),
    [
        (Trait.URGENCY_ORDER, "lost:urgency-order"),
        (Trait.UPDATE_MATCHES_UID, "gained:update-matches-uid"),
    ],
)
def test_a_port_may_change_nothing_else(toggled, name):
    found = gate(volcano(), volcano(PORT | {toggled}), [*OF_THE_PORT, "queue/update"], UPGRADE)
    assert unaccepted(found) == {name}


def test_a_change_that_nothing_shows_is_not_taken_on_trust():
    found = gate(volcano(), volcano(PORT), ["queue/pop"], UPGRADE)
    assert found.exit_code == 1
    assert any("gate-counts-again is ported" in problem for problem in found.problems)


@pytest.mark.parametrize("text", ["1.36", "1.36..1.35", "1.35..1.35", "1.35..1.99", ""])
def test_upstream_takes_two_known_releases_in_order(text):
    with pytest.raises(InputError, match=r"write OLDER\.\.NEWER, with two of 1\.34"):
        Upgrade(text)


@pytest.mark.parametrize("waivers", [[], ["fixed:gauges-drift"]])
def test_a_fix_needs_no_waiver_and_may_have_one(waivers):
    found = gate(volcano(), volcano({Trait.GAUGES_DRIFT}), ["queue/gauges"])
    waive(found, dict.fromkeys(waivers, "reviewed"))
    assert (found.exit_code, [d.id for d in found.differences]) == (0, ["fixed:gauges-drift"])
    assert "lost:" not in COMPARISON_FORMATS["markdown"](found) + page(
        "comparison.txt", comparison=found
    )


def test_undoing_a_fix_fails():
    found = gate(volcano({Trait.GAUGES_DRIFT}), volcano(), ["queue/gauges"])
    assert unaccepted(found) == {"gained:gauges-drift"}
    assert words.headline(found) == "Needs review: 1 regression"


def test_a_fix_that_lays_bare_a_worse_defect_fails():
    found = gate(volcano(), volcano({Trait.NEVER_PARKS}), ["scheduler/waiting"])
    (difference,) = found.unaccepted
    assert "scheduler/waiting/node-arrives" in difference.fails
    assert (difference.group, difference.breaks) == ("regression", ["SCHED-BIND"])


@pytest.mark.parametrize("broad", [False, True])
def test_a_mended_scheduler_chooses_its_plugins_name_and_hints(monkeypatch, broad):
    class Other(scheduler.Scheduler):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.queue.config.hints["allocate"] = self.queue.config.hints.pop(scheduler.FIT)

        def _return(self, queued):
            queued.rejectors = frozenset("allocate" for _ in queued.rejectors)
            super()._return(queued)

        def _on_marked(self, submitted):
            super()._on_marked(submitted)
            if broad:
                self.queue.event(scheduler.Event("*", "*", submitted.pod.uid))

    class Mended(ReferenceTarget):
        @contextmanager
        def session(self, scenario):
            with monkeypatch.context() as patch:
                patch.setattr("vcspec.subjects.scheduler.adapter.Scheduler", Other)
                with super().session(scenario) as send:
                    patch.undo()
                    yield send

    candidate = Mended(Profile("volcano", PROFILES["volcano"].traits - PARKS))
    found = gate(volcano(), candidate, ["scheduler/waiting"])
    assert (found.exit_code, found.candidate.departures) == (0, 0)
    assert {d.id for d in found.differences} == {"fixed:never-parks", "fixed:hint-has-no-plugin"}


@pytest.mark.parametrize(
    ("fault", "cases", "broken"),
    [
        ("lowest-priority-first", "queue/core-pop", {"QUEUE-PRIORITY"}),
        ("popped-pod-counts", "queue/metrics", set()),
    ],
)
def test_an_unexplained_difference_says_which_guarantee_it_breaks(fault, cases, broken):
    candidate = FaultyTarget(catalogue()[fault])
    found = gate(ReferenceTarget(candidate.specification), candidate, [cases])
    assert found.unaccepted
    assert {name for difference in found.unaccepted for name in difference.breaks} == broken
    assert ("It breaks no guarantee" in page("comparison.txt", comparison=found)) == (not broken)


def test_one_slip_is_one_finding_that_gives_its_requirement_once_with_the_reason():
    candidate = FaultyTarget(catalogue()["lowest-priority-first"])
    cases = ["queue/core-pop", "queue/order", "scheduler/order/priority"]
    found = gate(ReferenceTarget(candidate.specification), candidate, cases)
    (difference,) = found.differences
    assert any(symptom.startswith("scheduler/") for symptom in difference.also)
    own, text = requirements()[difference.requirement], page("comparison.txt", comparison=found)
    assert (text.count(own.sentence), text.count(f"Why: {own.why}")) == (1, 1)
    fewer = gate(ReferenceTarget(candidate.specification), candidate, cases[:2])
    assert fewer.differences[0].id != difference.id


@pytest.mark.parametrize("withheld", [{"metrics"}, SUBJECTS["queue"].driver_only | {"metrics"}])
def test_offering_less_is_a_difference_however_old_the_driver_looks(withheld):
    lost = {f"lost:queue/{offer}" for offer in withheld}
    candidate = volcano()
    offers = candidate.info.offers
    candidate.info = replace(candidate.info, offers=offers | {"queue": offers["queue"] - withheld})
    assert unaccepted(gate(volcano(), candidate, ["queue/pop"])) == lost


def test_the_sides_are_named_by_commit():
    base, candidate = volcano(), volcano()
    base.info = replace(base.info, name="volcano", commit="0123abc")
    candidate.info = replace(candidate.info, name="volcano", commit="4567def")
    text = COMPARISON_FORMATS["markdown"](gate(base, candidate, ["queue/pop"]))
    assert "From volcano at 0123abc to volcano at 4567def" in text


def mortal(how):
    return "exec:" + shlex.join([sys.executable, str(Path(__file__).with_name("mortal.py")), how])


@pytest.mark.parametrize("how", ["crash", "hang"])
def test_a_crash_or_a_hang_is_one_finding_beside_the_others(tmp_path, how):
    arguments = ["reference", mortal(how), "--generated-only", "--steps=0", "--timeout=3"]
    arguments += ["--cases=queue/metrics", f"--report=json:{tmp_path / 'diff.json'}"]
    assert CliRunner().invoke(main, ["diff", *arguments], catch_exceptions=False).exit_code == 1
    found = {
        d["verdict"]: d for d in json.loads((tmp_path / "diff.json").read_text())["differences"]
    }
    assert found.keys() == {how, "known defect gained"}
    assert found[how]["scenario"].count("\n  - ") <= 6
    assert "in delete" in found[how]["stack"]


@pytest.mark.parametrize("level", ["exact", "core"])
def test_fuzz_saves_a_crash_as_a_case_that_crashes_again(tmp_path, level):
    target = ["--target", mortal("crash"), "--level", level]
    (tmp_path / "fork.yaml").write_text("like: volcano\ndefects: [gate-counts-again]\n")
    target += ["--profile", str(tmp_path / "fork.yaml")]
    fuzzed = CliRunner().invoke(main, ["fuzz", *target, "--save", str(tmp_path / "found")])
    assert fuzzed.exit_code == 1
    (saved,) = (tmp_path / "found").iterdir()  # the scheduler has that queue too
    assert f"{SUBJECTS[saved.name.partition('-')[0]].survival}: new" in fuzzed.output
    assert CliRunner().invoke(main, ["run", str(tmp_path / "found"), *target]).exit_code == 1
    assert CliRunner().invoke(main, ["run", str(tmp_path / "found")]).exit_code == 0
