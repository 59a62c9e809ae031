"""Puts the same cases and generated scenarios to two targets, and reports each difference once."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version

from vcspec.cases.case import Case, Scenario
from vcspec.compare.explainer import Explainer, attempt
from vcspec.compare.likeness import Evidence, generated_for, likeness
from vcspec.compare.port import check_port
from vcspec.compare.results import Comparison
from vcspec.compare.upstream import Upgrade
from vcspec.compare.verdicts import Party
from vcspec.generate.deaths import death_in
from vcspec.runner.execute import lacks
from vcspec.targets.base import Target

DEFAULT_STEPS = 10_000
_IDENTIFYING = 40  # generated scenarios that join the cases in telling what a side is like
_HANGS = 5  # at one verb, after which it is left out: each costs a time-out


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
    trials, not_compared, hangs = [], Counter[str](), Counter[tuple[str, str]]()

    def put(scenario: Scenario, case: Case | None) -> None:
        verbs = (step.verb for step in scenario.steps)
        if stuck := [verb for verb in verbs if hangs[scenario.subject, verb] >= _HANGS]:
            not_compared[f"a side keeps hanging at {stuck[0]}"] += 1
            return
        trials.append(trial := attempt(base, candidate, scenario, case))
        for side in (trial.base, trial.candidate):
            if (death := death_in(scenario, side.replies)) and death.died.how == "hang":
                hangs[scenario.subject, death.scenario.steps[-1].verb] += 1

    for case in cases:
        on_progress(case.id)
        if reason := _obstacle(case.scenario, base, candidate):
            not_compared[reason] += 1
        else:
            put(case.scenario, case)
    case_count = len(trials)
    for scenario in _generated(base, candidate, seed, steps):
        on_progress(f"generated scenario {len(trials) - case_count + 1}")
        put(scenario, None)

    on_progress("finding the causes")
    sample = trials[: case_count + _IDENTIFYING] if case_count else trials
    explainer = Explainer(
        _party(base, [trial.base for trial in sample], names[0]),
        _party(candidate, [trial.candidate for trial in sample], names[1]),
    )
    comparison = Comparison(
        vcspec_version=version("vcspec"),
        base=explainer.base.side(),
        candidate=explainer.candidate.side(),
        seed=seed,
        cases=case_count,
        generated_steps=sum(len(trial.base.replies) for trial in trials[case_count:]),
        not_compared=dict(not_compared.most_common()),
        differences=list(explainer.differences(trials)),
        problems=[] if trials else ["the two targets have nothing in common to compare"],
    )
    if upgrade:
        check_port(comparison, upgrade, explainer.candidate, trials)
    return comparison


def _obstacle(scenario: Scenario, base: Target, candidate: Target) -> str | None:
    for name, side in (("base", base), ("candidate", candidate)):
        if reason := lacks(side.info, scenario):
            return reason.replace("the target", f"the {name}")
    return None


def _generated(base: Target, candidate: Target, seed: int, steps: int) -> Iterator[Scenario]:
    theirs = candidate.info.offers
    shared = {
        subject: made & theirs[subject]
        for subject, made in base.info.offers.items()
        if subject in theirs
    }
    return generated_for(shared, base.info.profile, seed, steps)


def _party(target: Target, evidence: list[Evidence], called: str | None) -> Party:
    return Party(target, likeness(evidence, target.info.profile, target.info.offers), called)
