"""The specification is written three times: as prose, as a model and as cases. They must agree."""

import re

import pytest

from vcspec.cases.loader import builtin_cases
from vcspec.cases.needs import MODEL_ONLY, needs
from vcspec.engine.play import play
from vcspec.engine.transcript import Terms
from vcspec.requirements import read_page, requirements
from vcspec.resources import SPEC
from vcspec.runner.applicability import why_not_applicable
from vcspec.subjects import SUBJECTS
from vcspec.targets.reference import ReferenceTarget
from vcspec_reference import PROFILES, Trait

PAGES = "".join(page.read_text() + "\n" for page in sorted(SPEC.glob("*.md")))


def test_every_requirement_has_a_case_and_every_case_has_only_requirements():
    assert {name for case in builtin_cases() for name in case.covers} == set(requirements())


def test_exactly_the_core_requirements_have_rules_in_their_subject():
    ruled = [(f"{name}.md", rule.requirement) for name, s in SUBJECTS.items() for rule in s.rules]
    ruled += [(f"{name}.md", subject.survival) for name, subject in SUBJECTS.items()]
    core = [(r.page, r.id) for r in requirements().values() if r.level == "core"]
    assert set(ruled) == set(core)


def test_every_exact_requirement_that_says_never_or_always_has_a_rule():
    ruled = {rule.requirement for subject in SUBJECTS.values() for rule in subject.exact_rules}
    exact = [r for r in requirements().values() if r.level == "exact"]
    absolute = {r.id for r in exact if re.search(r"\b(never|always)\b", r.sentence, re.IGNORECASE)}
    assert absolute <= ruled <= {r.id for r in exact}


def test_no_case_leads_the_model_to_break_an_exact_rule():
    profile = PROFILES["volcano"].without_defects()
    model = ReferenceTarget(profile)
    for case in builtin_cases():
        if not why_not_applicable(case, model.info, profile):
            seen = play(model, case.scenario, Terms(profile.traits), closing=True)
            for rule in SUBJECTS[case.scenario.subject].exact_rules:
                assert not rule(seen.history).breach, (case.id, rule.requirement)


@pytest.mark.parametrize("level", ["", "Level: cor\n", "Why: w.\n\nLevel: core\n"])
def test_a_requirement_with_no_level_after_its_sentence_is_an_error(level):
    with pytest.raises(ValueError, match="OURS-1 needs"):
        list(read_page("page.md", f"### OURS-1\n\nIt holds.\n\n{level}"))


def test_every_behaviour_and_defect_points_at_a_requirement():
    assert {trait.requirement for trait in Trait} <= set(requirements())


def test_every_requirement_is_read_once_as_one_sentence():
    assert re.findall(r"^### (.*)", PAGES, re.MULTILINE) == list(requirements())
    for requirement in requirements().values():
        assert requirement.sentence.endswith("."), requirement.id
        assert not re.search(r"\. [A-Z]", requirement.sentence), requirement.id


def test_model_only_marks_exactly_the_requirements_that_no_real_target_can_show():
    sections = re.findall(r"^### (\S+)(.*?)(?=^#|\Z)", PAGES, re.MULTILINE | re.DOTALL)
    marked = {name for name, text in sections if "Model only" in " ".join(text.split())}
    real = [case for case in builtin_cases() if not needs(case.scenario) & MODEL_ONLY]
    assert marked == set(requirements()) - {name for case in real for name in case.covers}
