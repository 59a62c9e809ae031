"""The model beside a target, one step at a time."""

from vcspec.base import Moves, Step
from vcspec.base.verbs import Advance
from vcspec.engine.judge.likeness import Divergence, first_divergence
from vcspec.engine.play import AHEAD, Player, model_beside
from vcspec.engine.transcript import Traits, Transcript
from vcspec.subjects import SUBJECTS

_BATCH = 12  # steps; waking a driver for each would cost more than the step


class Lockstep:
    """With a `target`, the model runs ahead of it, and waits only at a free choice.

    A `generated` scenario keeps to the subject's contract. A written one may leave it on purpose.
    """

    def __init__(
        self, seen: Transcript, traits: Traits, generated: bool, target: Player | None = None
    ) -> None:
        self.seen, self._target = seen, target
        self.model, self._player = model_beside(seen, traits, target)
        self.transcript = self._player.transcript
        self.divergence: Divergence | None = None
        self.moves: Moves | None = None
        if generated:
            self._player.catch_up()
            self.moves = SUBJECTS[seen.subject].moves(seen.given, self.transcript.first)
            self.moves.history = self.transcript.history

    def take(self, step: Step) -> bool:
        """False, with nothing done, for a step outside the contract."""
        moves = self.moves
        if moves and not (self._may_follow(step) and moves.allows(step) and moves.foresees(step)):
            return False
        if self._target:
            self.seen.steps.append(step)
            self._target.work_ahead(_BATCH)
            if len(self.seen.steps) - len(self.seen.replies) > AHEAD:  # or else it would stand idle
                self._target.catch_up()
        reply = self._player.take(step)
        if moves:
            moves.history = self.transcript.history
            moves.follow(step, reply or {"state": moves.state})
        return True

    def _may_follow(self, step: Step) -> bool:
        """Once the model has died, there is only the wait in which real code dies too."""
        own = self.transcript
        if not own.death:
            return True
        return isinstance(step, Advance) and SUBJECTS[own.subject].is_unsettled(own.steps[-1])


def follow(seen: Transcript, traits: Traits, generated: bool = False) -> Lockstep:
    """Holds a transcript to the model, up to the first reply that the model would not give."""
    lockstep = Lockstep(seen, traits, generated)
    for index, step in enumerate(seen.steps):
        if lockstep.divergence or not lockstep.take(step):
            break
        lockstep.divergence = first_divergence(lockstep.transcript, seen, index)
    return lockstep
