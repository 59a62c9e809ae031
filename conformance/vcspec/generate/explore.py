"""Makes up scenarios, one valid step at a time."""

import itertools
import random
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import nullcontext

from vcspec.base import Draw, Moves, Step
from vcspec.generate.lockstep import Lockstep, answering
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference import Trait

_BYTES = 768
# Each subject's turns are spread evenly over one round.
_TURNS = sorted(
    ((s.name, (n + 1) / s.moves.turns) for s in SUBJECTS.values() for n in range(s.moves.turns)),
    key=lambda turn: turn[1],
)

Offers = Mapping[str, frozenset[str]]


def turns(subjects: Container[str], seed: int) -> Iterator[tuple[str, Draw]]:
    """The subject of each scenario, and the choices that it is made from."""
    chosen = [subject for subject, _ in _TURNS if subject in subjects]
    source = random.Random(str(seed))  # an int would lose its sign
    return ((subject, Draw(source.randbytes(_BYTES))) for subject in itertools.cycle(chosen))


def proposals(
    moves: Moves, offers: frozenset[str], draw: Draw, take: Callable[[Step], bool]
) -> Iterator[Step]:
    """Each step that was taken. A move is given up at its first step that cannot be."""
    repertoire = moves.repertoire(draw)
    for _ in range(moves.length * 4):
        for step in moves.propose(draw.pick(repertoire), draw):
            if not offers.issuperset(step.needs()) or not take(step):
                break
            yield step


def make_up(
    subject: str,
    offers: frozenset[str],
    traits: frozenset[Trait],
    draw: Draw,
    most: int,
    target: Target | None,
    meanwhile: Callable[[Lockstep], object] = lambda _: None,
) -> Lockstep:
    """One scenario. It ends early if the target diverges from the model."""
    moves = SUBJECTS[subject].moves
    lockstep = Lockstep(subject, moves.setting(draw, offers), traits)
    with answering(target, lockstep.scenario) if target else nullcontext() as lockstep.answers:
        for _ in proposals(lockstep.keep_to_rules(), offers, draw, lockstep.take):
            if lockstep.divergence or len(lockstep.steps) == min(moves.length, most):
                break
        lockstep.catch_up(meanwhile)
    return lockstep


def explore(
    offers: Offers, traits: frozenset[Trait], seed: int, steps: int, target: Target | None = None
) -> Iterator[Lockstep]:
    """Scenarios of `steps` steps in all."""
    subjects = [name for name, made in offers.items() if SUBJECTS[name].moves.needs <= made]
    for subject, draw in turns(subjects, seed):
        if steps <= 0:
            return
        lockstep = make_up(subject, offers[subject], traits, draw, steps, target)
        steps -= len(lockstep.steps)
        yield lockstep
