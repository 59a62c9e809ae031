import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from faults.fault import catalogue
from faults.target import FaultyTarget

from vcspec.cases.loader import builtin_cases, load_file, select_cases
from vcspec.cli import main
from vcspec.compare.accept import load_waivers, waive
from vcspec.compare.compare import DiffOptions, compare
from vcspec.compare.port import Upgrade
from vcspec.engine.play import play
from vcspec.errors import InputError
from vcspec.reports.formats import COMPARISON_FORMATS, page
from vcspec.runner.execute import run_case
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait
from vcspec_reference.profiles import Profile

# Each upgrade, with the verdict on every difference that it makes.
UPGRADES = {
    ("kubernetes-1.34", "kubernetes-1.35"): {"lost:activate-asks-gates": "upstream change"},
    ("kubernetes-1.35", "kubernetes-1.36"): {
        "lost:pop-clears-rejectors": "upstream change",
        "fixed:gauges-drift": "known defect fixed",
        "fixed:gate-counts-again": "known defect fixed",
        "fixed:deleted-parked-pod-counts": "known defect fixed",
        "gained:refused-add-drifts": "known defect gained",
    },
    ("kubernetes-1.36", "kubernetes-1.37"): {
        "fixed:sweep-skips-gated": "known defect fixed",
        "fixed:deleted-woken-pod-counts": "known defect fixed",
        "gained:add-copies-backoff-pod": "known defect gained",
        "gained:wildcard-asks-gates": "upstream change",
        "gained:update-matches-uid": "upstream change",
        "lost:assigned-pod-calls": "upstream change",
        "lost:hints-gate": "upstream change",
    },
    ("kubernetes-1.35", "volcano"): {
        "gained:urgency-order": "Volcano change",
        "gained:delete-not-found-succeeds": "Volcano change",
    },
}


def model(name, *toggled):
    return ReferenceTarget(Profile(name, PROFILES[name].traits ^ set(toggled)))


def verdicts(comparison):
    return {difference.id: difference.verdict for difference in comparison.differences}


def diff(folder, *arguments):
    arguments = ["diff", *arguments, "--report", f"json:{folder / 'diff.json'}"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    return result.exit_code, json.loads((folder / "diff.json").read_text())


def compared(base, candidate, cases, steps):
    return compare(base, candidate, DiffOptions(cases=cases, steps=steps))


@pytest.fixture
def upgrade():
    return compared(
        model("kubernetes-1.35"), model("kubernetes-1.36"), select_cases(["queue/pop"]), steps=0
    )


def test_a_port_that_loses_urgent_retry_is_unexplained():
    found = compared(
        model("volcano"),
        model("volcano", Trait.URGENCY_ORDER),
        select_cases(["queue/order"]),
        steps=0,
    )
    assert verdicts(found) == {"lost:urgency-order": "unexplained"}


def test_a_fork_that_took_upstreams_changes_gets_upstreams_verdicts():
    after = model("volcano", *Upgrade("1.35..1.36").changes)
    found = compared(model("volcano"), after, builtin_cases(), steps=500)
    assert verdicts(found) == UPGRADES["kubernetes-1.35", "kubernetes-1.36"]
    assert found.candidate.behaves_like == ["volcano"]
    assert found.candidate.nearest_upstream == "kubernetes-1.36"


def test_an_implementation_is_known_by_its_answers_not_its_claim():
    liar = ReferenceTarget(replace(PROFILES["kubernetes-1.35"], name="kubernetes-1.34"))
    found = compared(model("kubernetes-1.34"), liar, select_cases(["queue"]), steps=0)
    assert "behaves like kubernetes-1.35, although it claims kubernetes-1.34" in page(
        "comparison.txt", comparison=found
    )


@pytest.mark.parametrize("base", ["volcano", "kubernetes-1.36"])
def test_a_bug_is_unexplained_with_or_without_known_differences_around_it(base):
    faulty = FaultyTarget(catalogue()["flush-one-window-early"])
    found = compared(ReferenceTarget(PROFILES[base].without_defects()), faulty, [], steps=1000)
    assert any(name.startswith("unexplained:") for name in verdicts(found))
    assert found.exit_code == 1


def test_a_candidate_cannot_pass_by_offering_less():
    candidate = model("volcano")
    offers = {"queue": candidate.info.offers["queue"] - {"activate"}}
    candidate.info = replace(candidate.info, offers=offers)
    assert verdicts(compared(model("volcano"), candidate, [], steps=100)) == dict.fromkeys(
        ["lost:queue/activate", "lost:collector", "lost:admission", "lost:scheduler"], "unexplained"
    )


def test_comparing_nothing_is_not_a_pass():
    assert compared(model("volcano"), model("volcano"), [], steps=0).exit_code == 1


def test_a_minimal_scenario_is_a_case_that_only_the_base_passes(upgrade, tmp_path):
    (difference,) = upgrade.differences
    (tmp_path / "case.yaml").write_text(difference.scenario)
    (case,) = load_file(tmp_path / "case.yaml", "case")
    outcomes = [
        run_case(case, model(n), PROFILES[n]).outcome
        for n in ("kubernetes-1.35", "kubernetes-1.36")
    ]
    assert outcomes == ["passed", "failed"]


def test_only_accepted_differences_pass(upgrade):
    assert upgrade.exit_code == 1
    waive(upgrade, {"lost:pop-clears-rejectors": "<b>|reviewed"})
    assert upgrade.exit_code == 0
    assert "| &#60;b&#62;&#124;reviewed |" in COMPARISON_FORMATS["markdown"](upgrade)


def test_a_waiver_that_matches_nothing_fails(upgrade):
    waive(upgrade, {"lost:pop-clears-rejectors": "reviewed", "fixed:gauges-drift": "reviewed"})
    assert upgrade.problems == ["the waiver 'fixed:gauges-drift' matches no difference"]
    assert upgrade.exit_code == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("accept:\n  - difference: a\n    reason:\n", r"accept.yaml:3: accept.0.reason"),
        (
            "accept:\n  - {difference: a, reason: b}\n  - {difference: a, reason: c}\n",
            ":3: 'a' is listed twice",
        ),
        ("acept: []\n", ":1: acept: unknown key; did you mean 'accept'"),
    ],
)
def test_a_bad_accept_file_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "accept.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_waivers(tmp_path / "accept.yaml")


@pytest.mark.go
@pytest.mark.parametrize(("base", "candidate"), UPGRADES)
def test_the_real_versions_differ_as_documented(tmp_path, base, candidate):
    status, found = diff(tmp_path, base, candidate, "--steps", "2000", "--rounds", "0")
    assert {d["id"]: d["verdict"] for d in found["differences"]} == UPGRADES[base, candidate]
    assert (found["base"]["behaves_like"], found["candidate"]["behaves_like"]) == (
        [base],
        [candidate],
    )
    assert status == 1


@pytest.mark.go
def test_generated_scenarios_alone_find_that_pop_stops_clearing_rejectors(tmp_path):
    _, found = diff(
        tmp_path,
        "kubernetes-1.35",
        "kubernetes-1.36",
        "--generated-only",
        "--steps=2000",
        "--rounds=0",
    )
    difference = next(d for d in found["differences"] if d["id"] == "lost:pop-clears-rejectors")
    assert len(difference["base_timeline"]) <= 10


@pytest.mark.go
def test_volcano_does_not_differ_from_itself(tmp_path):
    status, found = diff(tmp_path, "volcano", "volcano", "--steps", "2000", "--rounds", "500")
    assert found["raced"] == ["the queue", "the scheduler"]
    assert (status, found["differences"], found["candidate"]["departures"]) == (0, [], 0)


def test_which_of_two_closed_gates_refuses_a_pod_is_no_difference():
    class AsksBackwards(ReferenceTarget):
        def session(self, scenario):
            plugins = dict(reversed(scenario.given.plugins.items()))
            given = scenario.given.model_copy(update={"plugins": plugins})
            return super().session(replace(scenario, given=given))

    (case,) = select_cases(["queue/core-gates/freed-by-both"])
    sides = model("volcano"), AsksBackwards(PROFILES["volcano"])
    assert play(sides[0], case.scenario).replies != play(sides[1], case.scenario).replies
    found = compared(*sides, [case], steps=0)
    assert (found.differences, found.candidate.departures) == ([], 0)
