"""Makes up scenarios, one valid step at a time."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import nullcontext

from vcspec.base import Draw
from vcspec.generate.draws import draws
from vcspec.generate.lockstep import Lockstep, answering
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference import Trait

# Each subject's turns are spread evenly over one round.
_TURNS = sorted(
    ((s.name, (n + 1) / s.moves.turns) for s in SUBJECTS.values() for n in range(s.moves.turns)),
    key=lambda turn: turn[1],
)

Offers = Mapping[str, frozenset[str]]


def explore(
    offers: Offers, traits: frozenset[Trait], seed: int, steps: int, target: Target | None = None
) -> Iterator[Lockstep]:
    """Scenarios of `steps` steps in all. Each ends early if the target diverges from the model."""
    subjects = [s for s, _ in _TURNS if SUBJECTS[s].moves.needs <= offers.get(s, frozenset())]
    for subject, draw in zip(itertools.cycle(subjects), draws(seed), strict=False):
        if steps <= 0:
            return
        moves, made = SUBJECTS[subject].moves, offers[subject]
        lockstep = Lockstep(subject, moves.setting(draw, made), traits)
        with answering(target, lockstep.scenario) if target else nullcontext() as lockstep.answers:
            _make_up(lockstep, made, draw, min(moves.length, steps))
            lockstep.catch_up()
        steps -= len(lockstep.steps)
        yield lockstep


def _make_up(lockstep: Lockstep, offers: frozenset[str], draw: Draw, length: int) -> None:
    moves = lockstep.keep_to_rules()
    repertoire = moves.repertoire(draw)
    for _ in range(moves.length * 4):
        for step in moves.propose(draw.pick(repertoire), draw):
            if not offers.issuperset(step.needs()) or not lockstep.take(step):
                break
            if lockstep.divergence or len(lockstep.steps) == length:
                return
