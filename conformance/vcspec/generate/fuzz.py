"""vcspec fuzz: generated scenarios on a target, until it breaks a rule or is unlike the model."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from vcspec.base import Moves, Reply
from vcspec.cases.case import Scenario
from vcspec.generate.deaths import Death, death_in, is_known, smallest
from vcspec.generate.explore import Offers, explore, turns
from vcspec.generate.guarantees import Broken, Search, broken_in, moves_of
from vcspec.generate.lockstep import Divergence, Lockstep, follow, replies_of
from vcspec.generate.shrink import shrink
from vcspec.requirements import Level
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.recording import Recorder, new_history
from vcspec.targets.reference import Model
from vcspec_reference.history import DEFAULT_LATE
from vcspec_reference.profiles import Profile

DEFAULT_STEPS = 20_000


@dataclass
class Findings:
    scenarios: int = 0
    steps: Counter[str] = field(default_factory=Counter)
    reached: Counter[tuple[str, str]] = field(default_factory=Counter)
    left_out: dict[str, list[str]] = field(default_factory=dict)  # with the offers that each lacks
    divergence: Divergence | None = None
    broken: Broken | None = None
    death: Death | None = None

    def count(self, subject: str, steps: int, reached: Mapping[str, int]) -> None:
        self.scenarios += 1
        self.steps[subject] += steps
        self.reached.update({(subject, place): times for place, times in reached.items()})


def moves_at(level: Level, subject: str) -> type[Moves]:
    return moves_of(subject) if level == "core" else SUBJECTS[subject].moves


def fuzz(
    target: Target,
    profile: Profile,
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[int], None] = lambda steps: None,
    minimal: bool = True,
    level: Level = "exact",
    late: int = DEFAULT_LATE,
) -> Findings:
    """It searches past the defects among the profile's traits, and no others."""
    findings, offers = Findings(), {}
    for name, subject in SUBJECTS.items():
        made = target.info.offers.get(name, frozenset()) & subject.offers_with(profile.traits)
        if lacking := moves_at(level, name).needs - made:
            findings.left_out[name] = sorted(lacking) if name in target.info.offers else []
        else:
            offers[name] = made
    sound = profile.without_defects().traits
    search = Search(target, sound, profile.traits - sound, late)
    each_scenario = _by_the_rules if level == "core" else _beside_the_model
    for _ in each_scenario(search, offers, seed, steps, findings):
        on_progress(findings.steps.total())
        if findings.divergence or findings.broken or findings.death:
            break
    if findings.death and minimal:
        findings.death = smallest(findings.death, target, profile.traits)
    elif findings.divergence and minimal:
        findings.divergence = shrink(findings.divergence, partial(_diverges, search))
    elif findings.broken and minimal:
        again = partial(search.breaks, requirement=findings.broken.requirement)
        findings.broken = shrink(findings.broken, again)
    return findings


def _by_the_rules(
    search: Search, offers: Offers, seed: int, steps: int, findings: Findings
) -> Iterator[None]:
    for subject, draw in turns(offers, seed):
        if (left := steps - findings.steps.total()) <= 0:
            return
        walk = search.make_up(subject, offers[subject], draw, left)
        findings.count(subject, walk.steps, walk.reached)
        if walk.death and not is_known(walk.death, search.traits | search.defects):
            findings.death = walk.death
        findings.broken = next(iter(broken_in(walk.recorder, search.defects)), None)
        yield


def _beside_the_model(
    search: Search, offers: Offers, seed: int, steps: int, findings: Findings
) -> Iterator[None]:
    for lockstep in explore(offers, search.traits | search.defects, seed, steps, search.target):
        findings.count(lockstep.subject, len(lockstep.steps), lockstep.reached)
        death = death_in(lockstep.scenario, lockstep.found)
        if lockstep.divergence and death:
            findings.death = death
        elif lockstep.divergence:
            findings.divergence = lockstep.divergence
        elif lockstep.found and not death:
            findings.broken = next(
                iter(broken_in(_recorded(lockstep, search), search.defects)), None
            )
        yield


def _recorded(lockstep: Lockstep, search: Search) -> Recorder:
    """With no closing steps: they may go where the model and the real code are free to differ."""
    scenario = lockstep.scenario
    empty = Model(scenario.subject, scenario.given, search.traits).adapter.state()
    first: Reply = {"state": {part: empty[part] for part in lockstep.found[0]["state"]}}
    replies = iter([first, *lockstep.found])
    history = new_history(search.target, scenario, search.traits, search.late)
    recorder = Recorder(scenario, history, lambda step: next(replies))
    for step in scenario.steps:
        recorder.take(step)
    return recorder


def _diverges(search: Search, scenario: Scenario) -> Divergence | None:
    replies, traits = replies_of(search.target, scenario), search.traits | search.defects
    found = follow(scenario, replies, traits, generated=True).divergence
    return None if found and "died" in found.found[-1] else found
