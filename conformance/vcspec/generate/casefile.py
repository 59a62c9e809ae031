"""A finding as an ordinary case. That of a divergence expects what its `expected` side answered."""

import json
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from vcspec.base import Expect, Given, Mismatch, Step
from vcspec.cases.case import Scenario
from vcspec.cases.writing import flow, step_text
from vcspec.engine.judge.guarantees import Broken
from vcspec.engine.judge.likeness import Divergence
from vcspec.engine.lockstep import follow
from vcspec.engine.play import on_sound_model
from vcspec.engine.transcript import Traits, Transcript
from vcspec.subjects import SUBJECTS


def nearest_requirement(divergence: Divergence) -> str:
    scenario = divergence.scenario
    return SUBJECTS[scenario.subject].nearest_requirement(scenario.steps[-1].verb, divergence.parts)


def case_steps(divergence: Divergence) -> list[Step]:
    pairs = list(zip(divergence.scenario.steps, divergence.expected.replies, strict=True))
    last = len(pairs) - 1
    steps = [
        step.expecting(reply.get("result", {}), in_full=index == last)
        for index, (step, reply) in enumerate(pairs)
        if not isinstance(step, Expect)
    ]
    ours, theirs = divergence.expected.replies[-1]["state"], divergence.found.replies[-1]["state"]
    return steps + _telling(divergence.found.subject, divergence.parts, ours, theirs, steps)


def _telling(name: str, parts: list[str], ours: Any, theirs: Any, steps: list[Step]) -> list[Step]:
    """An `expect` after these steps, which our state meets and theirs does not."""
    expect, known = SUBJECTS[name].expect, {each for step in steps for each in step.introduces()}
    with suppress(ValidationError):  # no case can expect nothing, or a count below 0
        return [expect(**expect.telling(parts, ours, theirs, known))]
    return []


def observed_text(seen: Transcript) -> str:
    """It expects each change that was seen, and not before a wait that brought it."""
    subject, steps, before = SUBJECTS[seen.subject], list[Step](), seen.first or {}
    for step, reply in zip(seen.steps, seen.replies, strict=False):
        after = reply["state"]
        parts = [part for part in after if after[part] != before.get(part)]
        steps += _telling(subject.name, parts, before, after, steps) * (step.verb == "advance")
        steps += [step.expecting(reply.get("result", {}), False)] * (step.verb != "expect")
        steps += _telling(subject.name, parts, after, before, steps)
        before = after
    return _text(f"The {subject.name} does as was traced", subject.requirement, seen.given, steps)


def mismatches(divergence: Divergence) -> list[Mismatch]:
    """In the words of a failing case, or as they are if a case has no words for them."""
    if divergence.death:
        sides = (divergence.expected, divergence.found)
        words = [f"a {side.death.how}" if side.death else "an answer" for side in sides]
        return [Mismatch(words[0], words[1])]
    *earlier, final = case_steps(divergence)
    asked = earlier[-1:] if isinstance(final, Expect) and "result" in divergence.parts else []
    found = [m for step in (*asked, final) for m in step.mismatches(divergence.found.replies[-1])]
    ours, theirs = divergence.expected.replies[-1]["state"], divergence.found.replies[-1]["state"]
    return found or [
        Mismatch(json.dumps(ours.get(part)), json.dumps(theirs.get(part)))
        for part in divergence.parts
    ]


def case_text(divergence: Divergence, title: str, requirement: str) -> str:
    scenario = divergence.scenario
    if divergence.death:
        return _by_rules(scenario, SUBJECTS[scenario.subject].survival, frozenset())
    return _text(title, requirement, scenario.given, case_steps(divergence))


def without_defects(divergence: Divergence, behaviours: Traits) -> Divergence | None:
    """The same steps, with the answers of the model that has no defect.

    None if the last answer was right, and only unlike that of a defect.
    """
    expected = follow(divergence.found, behaviours).transcript
    if len(expected.steps) <= divergence.index:  # a defect showed, so its choices are no guide
        expected = on_sound_model(divergence.scenario, behaviours)
    sound = Divergence(expected, divergence.found)
    return sound if {*sound.parts} & {*divergence.parts} else None


def breach_text(broken: Broken) -> str:
    return _by_rules(broken.scenario, broken.requirement, broken.transcript.terms.behaviours)


def _by_rules(scenario: Scenario, requirement: str, behaviours: Traits) -> str:
    """Only a step that cannot be written without an expectation has one, which is the model's."""
    steps, replies = [], on_sound_model(scenario, behaviours).replies
    for step, reply in zip(scenario.steps, replies, strict=True):
        result, asserted = reply.get("result", {}), step.model_fields_set & step.expectations
        if not isinstance(step, Expect):
            steps.append(step.model_copy(update={key: result[key] for key in asserted & {*result}}))
    title = f"The {scenario.subject} keeps to {requirement}"
    return _text(title, requirement, scenario.given, steps, "by_rules: true")


def _text(title: str, requirement: str, setting: Given, steps: list[Step], *more: str) -> str:
    given = setting.model_dump(context="file", exclude_defaults=True)
    lines = ["format: 1", f"title: {flow(title)}", f"covers: {flow([requirement])}", *more]
    if given:
        lines += ["given:", *(f"  {key}: {flow(value)}" for key, value in given.items())]
    return "\n".join([*lines, "steps:", *(f"  - {step_text(s.written())}" for s in steps), ""])
