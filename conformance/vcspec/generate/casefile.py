"""A finding as an ordinary case. That of a divergence expects what its `expected` side answered."""

import json
from typing import Any

import yaml

from vcspec.base import Expect, Given, Mismatch, Step
from vcspec.cases.case import Scenario
from vcspec.generate.guarantees import Broken
from vcspec.generate.lockstep import Divergence, follow
from vcspec.subjects import SUBJECTS
from vcspec.targets.profiles import built_in
from vcspec.targets.reference import Model
from vcspec_reference import Trait


def nearest_requirement(divergence: Divergence) -> str:
    scenario = divergence.scenario
    return SUBJECTS[scenario.subject].nearest_requirement(scenario.steps[-1].verb, divergence.parts)


def case_steps(divergence: Divergence) -> list[Step]:
    pairs = list(zip(divergence.scenario.steps, divergence.expected, strict=True))
    last = len(pairs) - 1
    steps = [
        step.expecting(reply.get("result", {}), in_full=index == last)
        for index, (step, reply) in enumerate(pairs)
        if not isinstance(step, Expect)
    ]
    known = {name for step in steps for name in step.introduces()}
    expected, found = divergence.expected[-1]["state"], divergence.found[-1]["state"]
    expect = SUBJECTS[divergence.scenario.subject].expect
    fields = expect.telling(divergence.parts, expected, found, known)
    return [*steps, expect(**fields)] if fields else steps


def mismatches(divergence: Divergence) -> list[Mismatch]:
    """In the words of a failing case, or as they are if a case has no words for them."""
    if divergence.death:
        last = (divergence.expected[-1], divergence.found[-1])
        words = [f"a {reply['died'].how}" if "died" in reply else "an answer" for reply in last]
        return [Mismatch(words[0], words[1])]
    *earlier, final = case_steps(divergence)
    asked = earlier[-1:] if isinstance(final, Expect) and "result" in divergence.parts else []
    found = [m for step in (*asked, final) for m in step.mismatches(divergence.found[-1])]
    ours, theirs = divergence.expected[-1]["state"], divergence.found[-1]["state"]
    return found or [
        Mismatch(json.dumps(ours.get(part)), json.dumps(theirs.get(part)))
        for part in divergence.parts
    ]


def case_text(divergence: Divergence, title: str, requirement: str) -> str:
    if divergence.death:
        return death_text(divergence.scenario)
    return _text(title, requirement, divergence.scenario.given, case_steps(divergence))


def without_defects(divergence: Divergence, traits: frozenset[Trait]) -> Divergence | None:
    """The same steps, with the answers of the model that has these traits and no defect.

    None if the last answer was right, and only unlike that of a defect.
    """
    scenario = divergence.scenario
    expected = follow(scenario, divergence.found, traits).expected
    if len(expected) < len(scenario.steps):  # a defect showed, so its choices are no guide
        expected = list(map(Model(scenario.subject, scenario.given, traits), scenario.steps))
    sound = Divergence(scenario, expected, divergence.found)
    return sound if {*sound.parts} & {*divergence.parts} or sound.death else None


def breach_text(broken: Broken, traits: frozenset[Trait]) -> str:
    title = f"The {broken.scenario.subject} keeps to {broken.requirement}"
    return _by_rules(broken.scenario, title, broken.requirement, traits)


def death_text(scenario: Scenario) -> str:
    """Any guarantee will do for it to cover: a target that has died keeps none."""
    subject = SUBJECTS[scenario.subject]
    title = f"The {subject.name} neither crashes nor hangs"
    requirement = next(rule.requirement for rule in subject.rules if not rule.needs)
    return _by_rules(scenario, title, requirement, built_in(None).without_defects().traits)


def _by_rules(scenario: Scenario, title: str, requirement: str, traits: frozenset[Trait]) -> str:
    """Only a step that cannot be written without an expectation has one, which is the model's."""
    steps, model = [], Model(scenario.subject, scenario.given, traits)
    for step in (step for step in scenario.steps if not isinstance(step, Expect)):
        result, asserted = model(step).get("result", {}), step.model_fields_set & step.expectations
        steps.append(step.model_copy(update={key: result[key] for key in asserted & {*result}}))
    return _text(title, requirement, scenario.given, steps, "by_rules: true")


def _text(title: str, requirement: str, setting: Given, steps: list[Step], *more: str) -> str:
    given = setting.model_dump(context="file", exclude_defaults=True)
    lines = ["format: 1", f"title: {flow(title)}", f"covers: {flow([requirement])}", *more]
    if given:
        lines += ["given:", *(f"  {key}: {flow(value)}" for key, value in given.items())]
    lines.append("steps:")
    for step in steps:
        written = flow(step.written())
        lines.append(f"  - {written[1:-1] if written.startswith('{') else written}")
    return "\n".join(lines) + "\n"


def flow(value: Any) -> str:
    plain = json.loads(json.dumps(value))
    return yaml.safe_dump([plain], default_flow_style=True, sort_keys=False, width=10**6).strip()[
        1:-1
    ]
