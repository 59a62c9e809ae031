"""The only loop that steps a target."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from weakref import proxy

from vcspec.base import LONG_WAIT, Expect, Reply, Step
from vcspec.cases.case import Scenario
from vcspec.engine.transcript import Terms, Traits, Transcript
from vcspec.errors import Died
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Brief, Session, Target
from vcspec.targets.reference import Model, ReferenceTarget
from vcspec_reference.profiles import Profile

_LOOK = Expect.model_construct()
AHEAD = 128  # steps that a target is told of before their replies are asked for


class Player:
    """Fills a transcript with replies. Steps may be added to it at any time."""

    def __init__(
        self,
        transcript: Transcript,
        send: Session,
        announce: Callable[[Sequence[Step]], None] | None = None,
    ) -> None:
        self.transcript = transcript
        self._send, self._announce = send, announce
        self._announced = 0

    def work_ahead(self, batch: int = 1) -> None:
        """Lets the target start on the steps that wait, once there are this many."""
        transcript = self.transcript
        if self._announce and not transcript.death:
            coming = transcript.steps[self._announced : len(transcript.replies) + AHEAD]
            if len(coming) >= batch:
                self._announce(coming)
                self._announced += len(coming)

    def catch_up(self) -> None:
        """Has every step answered. A crash or a hang is an ending like any other."""
        transcript = self.transcript
        steps, replies = transcript.steps, transcript.replies
        try:
            if transcript.first is None and not (transcript.real_time or transcript.death):
                transcript.first = self._send(_LOOK)["state"]
            while len(replies) < len(steps) and not transcript.death:
                if self._announced == len(replies):
                    self.work_ahead()
                step = steps[len(replies)]
                replies.append(self._send(step))
                if transcript.real_time and any(step.mismatches(replies[-1])):
                    del steps[len(replies) :]  # a cluster has waited in vain, and goes no further
        except Died as death:
            transcript.death = death
        if transcript.first is None and replies:  # a cluster cannot be looked at before a case
            transcript.first = {part: type(value)() for part, value in replies[0]["state"].items()}

    def take(self, step: Step) -> Reply | None:
        """None if the target has died."""
        self.transcript.steps.append(step)
        self.catch_up()
        return None if self.transcript.death else self.transcript.replies[-1]

    def close(self) -> None:
        """Takes the closing steps, as far as the target can wait for them."""
        self.catch_up()
        transcript = self.transcript
        if transcript.death or transcript.real_time:
            return
        transcript.closing_from, history = len(transcript.steps), transcript.history
        for step in SUBJECTS[transcript.subject].closing(history):
            waits = step.duration()
            elapsed = history.time - transcript.given.start
            if waits and elapsed + waits > LONG_WAIT and "long-waits" not in transcript.offers:
                return
            if transcript.offers.issuperset(step.needs()):
                if not self.take(step):
                    return
                history = transcript.history  # which the next step is chosen from
        transcript.closed = True


@contextmanager
def playing(target: Target, transcript: Transcript) -> Iterator[Player]:
    """If the target breaks down, the transcript keeps what came before."""
    with target.session(transcript.scenario) as send:
        player = Player(transcript, send, target.announce)
        player.work_ahead()
        yield player
        player.catch_up()


def play(
    target: Target, scenario: Scenario, terms: Terms | None = None, closing: bool = False
) -> Transcript:
    with playing(target, Transcript.of(target.info, scenario, terms or Terms())) as player:
        if closing:
            player.close()
    return player.transcript


def play_whole(target: Target, transcript: Transcript, brief: Brief) -> None:
    """With its closing steps. A target in real time may have to choose and take those itself."""
    if transcript.subject in target.info.records:
        transcript.recording = recording = target.record(brief)
        transcript.steps, transcript.replies = recording.steps, recording.replies
        transcript.closing_from = len(brief.steps)
    else:
        with playing(target, transcript) as player:
            player.close()


def model_beside(
    seen: Transcript, traits: Traits, target: Player | None = None
) -> tuple[Model, Player]:
    """Where real code has a free choice, the model makes the one in `seen`, once it has heard."""
    own = replace(seen, steps=[], replies=[], first=None, death=None, real_time=False)
    own.recording = None
    # A model refers to itself, and would keep them all until the next garbage collection.
    ours, theirs, player = proxy(own), proxy(seen), target and proxy(target)

    def peek() -> Sequence[Reply]:
        if player:
            player.catch_up()
        taken = len(ours.replies) + 1
        return theirs.replies[max(taken - 2, 0) : taken] if len(theirs.replies) >= taken else ()

    model = Model(seen.subject, seen.given, traits, None if seen.real_time else peek)
    return model, Player(own, model)


def on_sound_model(scenario: Scenario, behaviours: Traits, closing: bool = False) -> Transcript:
    return play(ReferenceTarget(Profile("", behaviours)), scenario, Terms(behaviours), closing)


def on_model(seen: Transcript, defects: Traits) -> Transcript:
    """The very same steps, on the model that has these defects."""
    if defects not in seen.on_model:
        _, player = model_beside(seen, seen.terms.behaviours | defects)
        player.transcript.steps += seen.steps
        player.catch_up()
        player.transcript.closed &= not player.transcript.death
        seen.on_model[defects] = player.transcript
    return seen.on_model[defects]


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """A transcript holds no garbage, and searching it again and again can double a case's time."""
    usual = gc.get_threshold()
    gc.set_threshold(1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
