"""Checks on a case as a whole, so that a slip in writing it cannot look like a pass."""

from collections.abc import Iterator

from vcspec.base import ANY_KIND, Expect, Story
from vcspec.base.values import key_of
from vcspec.base.verbs import Refuse, Stall
from vcspec.cases.case import Scenario
from vcspec.errors import suggestion
from vcspec.subjects import SUBJECTS


def problems(scenario: Scenario) -> Iterator[tuple[int, str]]:
    """The index of each step that makes no sense where it stands, and why."""
    subject, story = SUBJECTS[scenario.subject], Story(scenario.given, scenario.given.running)
    kinds = {
        name: step.creates or subject.kind
        for step in reversed(scenario.steps)
        for name in step.introduces()
    }
    introduced: set[str] = set()
    for index, step in enumerate(scenario.steps):
        if step.creates and (repeated := introduced.intersection(step.introduces())):
            yield index, f"'{min(repeated)}' was used before; a new object of its name is 'NAME#2'"
        introduced.update(step.introduces())
        known = kinds.keys() if step.ahead else introduced
        for name in (name for name in step.mentions() if name not in known):
            # A call goes by name alone, so `web` will do where the only object is `web#2`.
            if "#" in name or key_of(name) not in map(key_of, known) or not step.goes_by_name(name):
                yield index, f"no earlier step creates '{name}'{suggestion(name, introduced)}"
        # A count of a node's binds or of a dependant's deletes would be 0, whatever happened.
        for name, kind in step.kinds():
            if name in kinds and (kind := kind or subject.kind) not in (kinds[name], ANY_KIND):
                yield index, f"'{name}' is a {kinds[name]}, not a {kind}"
        if isinstance(step, Expect):
            for key in sorted(step.model_fields_set - subject.expect.keys.keys()):
                yield index, f"'{key}' cannot be expected in a {subject.name} case"
        elif isinstance(step, Refuse | Stall) and not subject.offers.issuperset(step.needs()):
            yield index, f"a {subject.name} case cannot {step.verb} '{step.call}' like this"
        for problem in step.problems(story):
            yield index, problem
