"""vcspec fuzz: generated scenarios on a target, until it breaks a rule or is unlike the model."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from vcspec.base import Draw, Moves
from vcspec.generate import findings as judge
from vcspec.generate.explore import make_up, turns
from vcspec.generate.findings import Finding, Findings
from vcspec.generate.guarantees import Search, moves_of
from vcspec.generate.workers import Jobs, workers
from vcspec.requirements import Level
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.history import DEFAULT_LATE

DEFAULT_STEPS = 20_000


@dataclass(frozen=True)
class _Plan:
    level: Level
    subject: str
    drawn: bytes
    most: int  # steps


@dataclass(frozen=True)
class _Outcome:
    plan: _Plan
    steps: int
    reached: Counter[str]
    finding: Finding | None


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
    jobs: Jobs | None = None,
) -> Findings:
    """The scenarios follow from the seed alone, and are judged in its order."""
    findings, search = Findings(), Search.of(target, profile, late)
    for name in SUBJECTS:
        if lacking := moves_at(level, name).needs - search.offers(name):
            findings.left_out[name] = sorted(lacking) if name in target.info.offers else []

    def left() -> int:
        return steps - findings.steps.total()

    chosen = turns(SUBJECTS.keys() - findings.left_out, seed)
    plans = (_Plan(level, subject, draw.drawn, left()) for subject, draw in chosen)
    with workers(search, jobs) as team:
        for outcome in team.map(_carry_out, plans):
            if outcome.steps > left():  # it was planned before the last ones had been counted
                outcome = _carry_out(search, replace(outcome.plan, most=left()))
            findings.count(outcome.plan.subject, outcome.steps, outcome.reached)
            findings.finding = outcome.finding
            on_progress(findings.steps.total())
            if findings.finding or left() <= 0:
                break
    if findings.finding and minimal:
        findings.finding = judge.minimal(search, findings.finding)
    return findings


def _carry_out(search: Search, plan: _Plan) -> _Outcome:
    offers, draw = search.offers(plan.subject), Draw(plan.drawn)
    if plan.level == "core":
        walk = search.make_up(plan.subject, offers, draw, plan.most)
        return _Outcome(plan, walk.steps, walk.reached, judge.by_the_rules(search, walk))
    beside = judge.BesideTheModel(search)
    run = make_up(
        plan.subject, offers, search.all_traits, draw, plan.most, search.target, beside.meanwhile
    )
    return _Outcome(plan, len(run.steps), run.reached, beside.finding(run))
