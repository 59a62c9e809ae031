"""Makes up scenarios, one valid step at a time."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

from vcspec.cases.values import Subject
from vcspec.generate.dice import Dice, rolls
from vcspec.generate.lockstep import MOVES, Lockstep, answering
from vcspec.targets.base import Target
from vcspec_reference import Trait

# The queue has by far the most states to reach.
_TURNS: tuple[Subject, ...] = (
    *("queue", "queue", "queue", "collector") * 3,
    "admission",
    "scheduler",
)
# What generated scenarios cannot do without, as they keep no account of it.
_REQUIRED: Mapping[Subject, frozenset[str]] = {
    "queue": frozenset({"add", "pop", "long-waits"}),
    "collector": frozenset({"create_job", "set_phase", "status-rewrites", "long-waits"}),
    "admission": frozenset({"admit_job"}),
    "scheduler": frozenset({"submit_pod", "priorities", "long-waits"}),
}

Offers = Mapping[Subject, frozenset[str]]


def explore(
    offers: Offers, traits: frozenset[Trait], seed: int, steps: int, target: Target | None = None
) -> Iterator[Lockstep]:
    """Scenarios of `steps` steps in all. Each ends early if the target diverges from the model."""
    subjects = [s for s in _TURNS if _REQUIRED[s] <= offers.get(s, frozenset())]
    for subject, dice in zip(itertools.cycle(subjects), rolls(seed), strict=False):
        if steps <= 0:
            return
        lockstep = _scenario(subject, offers[subject], traits, dice, target, steps)
        steps -= len(lockstep.steps)
        yield lockstep


def _scenario(
    subject: Subject,
    offers: frozenset[str],
    traits: frozenset[Trait],
    dice: Dice,
    target: Target | None,
    steps_left: int,
) -> Lockstep:
    kind = MOVES[subject]
    lockstep = Lockstep(subject, kind.setting(dice, offers), traits)
    length = min(kind.length, steps_left)
    with answering(target, lockstep.scenario) if target else nullcontext() as lockstep.answers:
        _make_up(lockstep, offers, dice, length)
        lockstep.catch_up()
    return lockstep


def _make_up(lockstep: Lockstep, offers: frozenset[str], dice: Dice, length: int) -> None:
    moves = lockstep.keep_to_rules()
    repertoire = moves.repertoire(dice)
    for _ in range(moves.length * 4):
        for step in moves.propose(dice.pick(repertoire), dice):
            if not offers.issuperset(step.needs(moves.subject)) or not lockstep.take(step):
                break
            if lockstep.divergence or len(lockstep.steps) == length:
                return
