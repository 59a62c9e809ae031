"""The lists of known failures and inapplicable cases, against the model and the real code.

`python conformance/tools/update_lists.py` writes them again after a case is added.
"""

import re

import pytest
from commandline import run

from vcspec.cases.loader import builtin_cases
from vcspec.resources import FIXTURES, GO
from vcspec.runner.execute import run_case
from vcspec.runner.known import KnownFailures, shipped_list
from vcspec.targets.gobuild import go_targets
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference.profiles import PROFILES, TRAITS, Kind, Profile

CASES = {case.id: case for case in builtin_cases()}


def not_applicable(target):
    return (FIXTURES / "not-applicable" / f"{target}.txt").read_text().splitlines()


def known(target):
    return KnownFailures.read(shipped_list(target)).entries


def on_model(cases, profile):
    return [run_case(case, ReferenceTarget(profile), profile) for case in cases]


@pytest.mark.parametrize("target", go_targets())
def test_the_model_with_a_targets_defects_fails_exactly_the_listed_cases_and_steps(target):
    applicable = [CASES[case] for case in CASES.keys() - not_applicable(target)]
    results = on_model(applicable, PROFILES[target])
    assert {result.id: result.failure.step for result in results if result.failure} == {
        case: entry.step for case, entry in known(target).items()
    }


@pytest.mark.parametrize("target", go_targets())
def test_every_defect_of_a_target_has_a_case_and_no_other_is_listed(target):
    defects = {trait.id for trait in PROFILES[target].traits if trait.kind == Kind.DEFECT}
    assert {entry.defect for entry in known(target).values()} == defects


@pytest.mark.parametrize("target", go_targets())
def test_each_listed_defect_fails_its_case_alone_and_breaks_a_requirement_of_it(target):
    for entry in known(target).values():
        case, defect = CASES[entry.case], TRAITS[entry.defect]
        alone = Profile(target, PROFILES[target].without_defects().traits | {defect})
        (result,) = on_model([case], alone)
        assert (result.outcome, result.failure.step) == ("failed", entry.step), case.id
        assert defect.requirement in case.covers, case.id


def test_the_reference_leaves_out_exactly_the_listed_cases():
    results = on_model(CASES.values(), PROFILES["volcano"].without_defects())
    left_out = sorted(result.id for result in results if result.outcome == "not_applicable")
    assert left_out == not_applicable("reference")


@pytest.mark.go
@pytest.mark.parametrize("target", go_targets())
def test_the_real_code_conforms_and_leaves_out_exactly_the_listed_cases(tmp_path, target):
    ran = run(tmp_path, "--target", target, timeout=1800)  # the first run builds the driver
    assert ran.status == 0, ran.output

    def cases(outcome):
        return sorted(case for case, found in ran.outcomes.items() if found == outcome)

    assert cases("not_applicable") == not_applicable(target)
    # A defect that breaks only a rule in a case needs no entry.
    applicable = [CASES[case] for case in CASES.keys() - not_applicable(target)]
    breached = {result.id for result in on_model(applicable, PROFILES[target]) if result.breaches}
    assert cases("known") == sorted({*known(target), *breached})
    module = "volcano.sh/volcano" if target == "volcano" else "k8s.io/kubernetes"
    go_mod = (GO / "drivers" / target / "go.mod").read_text()
    assert re.search(rf"{module} v\S+", go_mod)[0] in ran.report["target"]["version"]
