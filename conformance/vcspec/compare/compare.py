"""Puts the same cases and generated scenarios to two targets, and reports each difference once."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import product

from vcspec.cases.case import Case, Scenario
from vcspec.cases.loader import builtin_cases
from vcspec.compare.accept import waive
from vcspec.compare.causes import Pair
from vcspec.compare.explainer import Explainer
from vcspec.compare.likeness import generated_for, likeness
from vcspec.compare.port import Upgrade, check_port
from vcspec.compare.races import new_races
from vcspec.compare.results import Comparison
from vcspec.engine.play import collecting_seldom
from vcspec.runner.applicability import lacks
from vcspec.stress import Racer
from vcspec.targets.base import Target, TargetSpec
from vcspec.targets.registry import open_target

_IDENTIFYING = 40  # generated scenarios that join the cases in telling what a side is like
_HANGS = 5  # at one verb, after which it is left out: each costs a time-out


@dataclass(frozen=True, kw_only=True)
class DiffOptions:
    seed: int = 0
    steps: int = 10_000
    rounds: int = 2000  # in a turn; half of that with one hardship, a quarter with the detector
    timeout: float = TargetSpec.timeout
    cases: Sequence[Case] = field(default_factory=builtin_cases)
    waivers: dict[str, str] = field(default_factory=dict)
    upgrade: Upgrade | None = None


def compare_targets(
    names: list[str], with_detector: list[str], how: DiffOptions, say: Callable[[str], None]
) -> Comparison:
    specs = [TargetSpec(name, timeout=how.timeout) for name in names]
    with open_target(specs[0]) as ours, open_target(specs[1]) as theirs:
        found = compare(ours, theirs, how, say, names)
    commands = ours.info.commands if how.rounds and theirs.info.commands is not None else None
    subjects = [name for name in (commands or {}).get("stress", ()) if name in theirs.info.offers]
    for (detector, pair), subject in product([(False, names), (True, with_detector)], subjects):
        # A regression that has shown already would only be found again, as another race.
        if pair and all(d.group != "regression" or d.id in how.waivers for d in found.differences):
            sides = [Racer(name, detector, how.timeout) for name in pair]
            for race in new_races(found, sides, subject, how.rounds, say):
                found.differences.append(race)
                if race.id not in how.waivers:
                    break
    waive(found, how.waivers)
    return found


@collecting_seldom()
def compare(
    base: Target,
    candidate: Target,
    how: DiffOptions,
    on_progress: Callable[[str], None] = lambda status: None,
    names: Sequence[str | None] = (None, None),
) -> Comparison:
    pairs, not_compared, hangs = [], Counter[str](), Counter[tuple[str, str]]()

    def put(scenario: Scenario, case: Case | None) -> None:
        verbs = (step.verb for step in scenario.steps)
        if stuck := [verb for verb in verbs if hangs[scenario.subject, verb] >= _HANGS]:
            not_compared[f"a side keeps hanging at {stuck[0]}"] += 1
            return
        pairs.append(pair := Pair.of(base, candidate, scenario, case))
        for side in (pair.base.transcript, pair.candidate.transcript):
            if side.death and side.death.how == "hang":
                hangs[scenario.subject, side.steps[len(side.replies)].verb] += 1

    for case in how.cases:
        on_progress(case.id)
        reason = lacks(base.info, case.scenario, "the base")
        if reason := reason or lacks(candidate.info, case.scenario, "the candidate"):
            not_compared[reason] += 1
        else:
            put(case.scenario, case)
    case_count = len(pairs)
    both = base.info.offers.keys() & candidate.info.offers
    shared = {name: base.info.offers[name] & candidate.info.offers[name] for name in both}
    for scenario in generated_for(shared, base.info.profile, how.seed, how.steps):
        on_progress(f"generated scenario {len(pairs) - case_count + 1}")
        put(scenario, None)

    on_progress("finding the causes")
    sample = pairs[: case_count + _IDENTIFYING] if case_count else pairs
    of_base, of_candidate = [pair.base for pair in sample], [pair.candidate for pair in sample]
    ours, theirs = likeness(of_base, base), likeness(of_candidate, candidate)
    ours = ours.as_near_to(theirs, of_base)
    theirs = theirs.as_near_to(ours, of_candidate)
    comparison = Comparison(
        vcspec_version=version("vcspec"),
        base=ours.side(names[0]),
        candidate=theirs.side(names[1]),
        seed=how.seed,
        cases=case_count,
        generated_steps=sum(len(pair.base.transcript.steps) for pair in pairs[case_count:]),
        not_compared=dict(not_compared.most_common()),
        differences=list(Explainer(ours, theirs).differences(pairs)),
        problems=[] if pairs else ["the two targets have nothing in common to compare"],
    )
    if how.upgrade:
        check_port(comparison, how.upgrade, theirs, [pair.candidate for pair in pairs])
    return comparison
