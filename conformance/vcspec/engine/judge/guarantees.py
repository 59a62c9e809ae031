"""The requirements that a transcript exercises, and those that it breaks."""

from collections.abc import Container
from dataclasses import dataclass, field

from vcspec.base import Step
from vcspec.cases.case import Scenario
from vcspec.engine.transcript import Transcript
from vcspec.errors import Died
from vcspec.subjects import SUBJECTS
from vcspec_reference.rules.rule import Rule


@dataclass(frozen=True)
class Broken:
    """A requirement, at the first step that shows it to be broken."""

    transcript: Transcript = field(hash=False)
    index: int
    requirement: str
    why: str

    @property
    def death(self) -> Died | None:
        return self.transcript.death if self.index == len(self.transcript.replies) else None

    @property
    def scenario(self) -> Scenario:
        return self.transcript.head(self.index + 1).scenario

    @property
    def closing(self) -> list[Step]:
        """The closing steps that it took to show."""
        return self.transcript.steps[len(self.scenario.steps) : self.index + 1]

    def recurs_in(self, model: Transcript) -> bool:
        """The model acts at once. Real code may die once it settles, and err when it is late."""
        subject, ours = SUBJECTS[model.subject], self.transcript
        if self.death:
            died_first = model.death and len(model.replies) <= self.index
            between = ours.steps[len(model.replies) : self.index]
            return bool(died_first) and all(map(subject.is_unsettled, between))
        theirs = next(iter(_by_rules(model, subject.rules_for([self.requirement])).broken), None)
        if not theirs or theirs.index > self.index:
            return False
        return ours.time_after(self.index - 1) <= model.time_after(theirs.index) + ours.terms.late


@dataclass(frozen=True)
class Judgement:
    exercised: set[str]
    broken: list[Broken]  # the earliest first
    by_all: bool = True  # of the rules


def judge(transcript: Transcript, exact: Container[str] = ()) -> Judgement:
    """By every guarantee of its subject, and by the rules of these exact requirements."""
    subject = SUBJECTS[transcript.subject]
    rules = [*subject.rules, *(rule for rule in subject.exact_rules if rule.requirement in exact)]
    judgement = _by_rules(transcript, rules)
    if transcript.real_time:
        return judgement
    if transcript.replies or transcript.death:
        judgement.exercised.add(subject.survival)
    if death := transcript.death:
        why = f"the {subject.name} {'hangs' if death.how == 'hang' else 'crashes'}"
        judgement.broken.append(Broken(transcript, len(transcript.replies), subject.survival, why))
    return judgement


def _by_rules(transcript: Transcript, rules: list[Rule]) -> Judgement:
    """A requirement is exercised only if each of its rules is."""
    history = transcript.history
    rulings = [(rule.requirement, rule(history)) for rule in rules if len(history)]
    idle = {requirement for requirement, ruling in rulings if not ruling.exercised}
    broken: dict[str, Broken] = {}
    breaches = [(requirement, ruling.breach) for requirement, ruling in rulings if ruling.breach]
    for requirement, breach in sorted(breaches, key=lambda each: each[1].moment.index):
        index = min(breach.moment.step, len(transcript.steps) - 1)  # a live step may be cut short
        broken.setdefault(requirement, Broken(transcript, index, requirement, breach.why))
    exercised = {requirement for requirement, _ in rulings} - idle
    return Judgement(exercised | broken.keys(), list(broken.values()), history.timely)
