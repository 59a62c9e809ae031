"""vcspec fuzz: generated scenarios on one target, until it departs from the model."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from vcspec.cases.case import Scenario
from vcspec.generate.explore import explore
from vcspec.generate.lockstep import Divergence, follow, replies_of
from vcspec.generate.shrink import shrink
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference.profiles import Profile

DEFAULT_STEPS = 20_000


@dataclass
class Findings:
    scenarios: int = 0
    steps: Counter[str] = field(default_factory=Counter)
    reached: Counter[tuple[str, str]] = field(default_factory=Counter)
    divergence: Divergence | None = None


def fuzz(
    target: Target,
    profile: Profile,
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[int], None] = lambda steps: None,
    minimal: bool = True,
) -> Findings:
    """The model has exactly the profile's traits: with a defect among them, it searches past it."""

    def diverges(scenario: Scenario) -> Divergence | None:
        return follow(
            scenario, replies_of(target, scenario), profile.traits, generated=True
        ).divergence

    offers = {
        s: made & SUBJECTS[s].offers_with(profile.traits) for s, made in target.info.offers.items()
    }
    findings = Findings()
    for lockstep in explore(offers, profile.traits, seed, steps, target):
        findings.scenarios += 1
        findings.steps[lockstep.subject] += len(lockstep.steps)
        findings.reached.update(
            {(lockstep.subject, place): n for place, n in lockstep.reached.items()}
        )
        on_progress(findings.steps.total())
        if found := lockstep.divergence:
            findings.divergence = shrink(found, diverges) if minimal else found
            break
    return findings
