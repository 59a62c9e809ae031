"""What a search finds in one scenario, and in all."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from vcspec.base import Reply
from vcspec.cases.case import Scenario
from vcspec.generate.deaths import Death, death_in, is_known, smallest
from vcspec.generate.guarantees import Broken, Search, Walk, broken_in
from vcspec.generate.lockstep import Divergence, Lockstep, follow, replies_of
from vcspec.generate.shrink import shrink
from vcspec.subjects import SUBJECTS
from vcspec.targets.recording import Recorder, new_history

Finding = Divergence | Broken | Death


@dataclass
class Findings:
    scenarios: int = 0
    steps: Counter[str] = field(default_factory=Counter)
    reached: Counter[tuple[str, str]] = field(default_factory=Counter)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # with the offers that each lacks
    finding: Finding | None = None

    @property
    def divergence(self) -> Divergence | None:
        return self.finding if isinstance(self.finding, Divergence) else None

    @property
    def broken(self) -> Broken | None:
        return self.finding if isinstance(self.finding, Broken) else None

    @property
    def death(self) -> Death | None:
        return self.finding if isinstance(self.finding, Death) else None

    def count(self, subject: str, steps: int, reached: Mapping[str, int]) -> None:
        self.scenarios += 1
        self.steps[subject] += steps
        self.reached.update({(subject, place): times for place, times in reached.items()})


def by_the_rules(search: Search, walk: Walk) -> Finding | None:
    if walk.death and not is_known(walk.death, search.all_traits):
        return walk.death
    return next(iter(broken_in(walk.recorder, search.defects)), None)


@dataclass
class BesideTheModel:
    """Judges one scenario that the model and the target take together."""

    search: Search
    _of_the_model: list[Broken] | None = None

    def meanwhile(self, lockstep: Lockstep) -> None:
        """While the target works, the rules judge the answers that it is likely to give."""
        subject = SUBJECTS[lockstep.subject]
        shown = self.search.offers(subject.name).issuperset(subject.expect.offered_by.values())
        if shown and not subject.lag and not lockstep.last_word:
            self._of_the_model = self._broken(lockstep, lockstep.expected)

    def finding(self, lockstep: Lockstep) -> Finding | None:
        if lockstep.divergence:
            return death_in(lockstep.scenario, lockstep.found) or lockstep.divergence
        broken = self._of_the_model
        if broken is None or lockstep.found != lockstep.expected:
            broken = self._broken(lockstep, [r for r in lockstep.found if "died" not in r])
        return next(iter(broken), None)

    def _broken(self, lockstep: Lockstep, answers: list[Reply]) -> list[Broken]:
        """With no closing steps: they may go where the model and real code are free to differ."""
        if not answers:
            return []
        search, scenario = self.search, lockstep.scenario
        first: Reply = {"state": {part: lockstep.at_first[part] for part in answers[0]["state"]}}
        replies = iter([first, *answers])
        history = new_history(search.target, scenario, search.traits, search.late)
        exact_rules = SUBJECTS[scenario.subject].exact_rules
        recorder = Recorder(scenario, history, lambda step: next(replies), exact_rules)
        for step in scenario.steps[: len(answers)]:
            recorder.take(step)
        return broken_in(recorder, search.defects, as_modelled=answers is lockstep.expected)


def minimal(search: Search, finding: Finding) -> Finding:
    if isinstance(finding, Death):
        return smallest(finding, search.target, search.all_traits)
    if isinstance(finding, Divergence):
        return shrink(finding, partial(_diverges, search))
    return shrink(finding, partial(search.breaks, requirement=finding.requirement))


def _diverges(search: Search, scenario: Scenario) -> Divergence | None:
    replies = replies_of(search.target, scenario)
    found = follow(scenario, replies, search.all_traits, generated=True).divergence
    return None if found and "died" in found.found[-1] else found
