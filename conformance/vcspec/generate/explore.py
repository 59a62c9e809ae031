"""Makes up scenarios, one valid step at a time."""

import itertools
import random
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import nullcontext

from vcspec.base import Draw, Moves, Step
from vcspec.engine.lockstep import Lockstep
from vcspec.engine.play import playing
from vcspec.engine.transcript import Traits, Transcript
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target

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


def make_up(
    moves: Moves, offers: frozenset[str], draw: Draw, take: Callable[[Step], bool], most: int
) -> None:
    """Has one scenario taken. A move is given up at its first step that cannot be."""
    repertoire, left = moves.repertoire(draw), min(moves.length, most)
    for _ in range(moves.length * 4):
        for step in moves.propose(draw.pick(repertoire), draw):
            if not offers.issuperset(step.needs()) or not take(step):
                break
            if not (left := left - 1):
                return


def explore(
    offers: Offers, traits: Traits, seed: int, steps: int, target: Target | None = None
) -> Iterator[Transcript]:
    """The model's transcripts, of `steps` steps in all. It makes its free choices as the target."""
    subjects = [name for name, made in offers.items() if SUBJECTS[name].moves.needs <= made]
    for subject, draw in turns(subjects, seed):
        if steps <= 0:
            return
        seen = Transcript(subject, SUBJECTS[subject].moves.setting(draw, offers[subject]))
        with playing(target, seen) if target else nullcontext() as player:
            lockstep = Lockstep(seen, traits, True, player)
            assert lockstep.moves
            make_up(lockstep.moves, offers[subject], draw, lockstep.take, steps)
        steps -= len(lockstep.transcript.steps)
        yield lockstep.transcript
