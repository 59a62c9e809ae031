"""Puts the same cases and generated scenarios to two targets, and reports each difference once."""

from collections import Counter
from collections.abc import Callable, Sequence
from importlib.metadata import version

from vcspec.cases.case import Case, Scenario
from vcspec.compare.causes import Pair
from vcspec.compare.explainer import Explainer
from vcspec.compare.likeness import generated_for, likeness
from vcspec.compare.port import Upgrade, check_port
from vcspec.compare.results import Comparison
from vcspec.engine.play import collecting_seldom
from vcspec.runner.applicability import lacks
from vcspec.targets.base import Target

DEFAULT_STEPS = 10_000
_IDENTIFYING = 40  # generated scenarios that join the cases in telling what a side is like
_HANGS = 5  # at one verb, after which it is left out: each costs a time-out


@collecting_seldom()
def compare(
    base: Target,
    candidate: Target,
    cases: Sequence[Case],
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    on_progress: Callable[[str], None] = lambda status: None,
    upgrade: Upgrade | None = None,
    names: tuple[str | None, str | None] = (None, None),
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

    for case in cases:
        on_progress(case.id)
        reason = lacks(base.info, case.scenario, "the base")
        if reason := reason or lacks(candidate.info, case.scenario, "the candidate"):
            not_compared[reason] += 1
        else:
            put(case.scenario, case)
    case_count = len(pairs)
    both = base.info.offers.keys() & candidate.info.offers
    shared = {name: base.info.offers[name] & candidate.info.offers[name] for name in both}
    for scenario in generated_for(shared, base.info.profile, seed, steps):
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
        seed=seed,
        cases=case_count,
        generated_steps=sum(len(pair.base.transcript.steps) for pair in pairs[case_count:]),
        not_compared=dict(not_compared.most_common()),
        differences=list(Explainer(ours, theirs).differences(pairs)),
        problems=[] if pairs else ["the two targets have nothing in common to compare"],
    )
    if upgrade:
        check_port(comparison, upgrade, theirs, [pair.candidate for pair in pairs])
    return comparison
