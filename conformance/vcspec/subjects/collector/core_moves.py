"""Generated steps for any collector. They aim at the moments at which a guarantee is decided."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from vcspec.base import Draw, Step
from vcspec.base.verbs import Advance, Mend, Refuse, Start, Stop
from vcspec.subjects.collector import verbs
from vcspec.subjects.collector.closing import NEAR
from vcspec.subjects.collector.moves import NAMES, CollectorMoves
from vcspec_reference.rules.collector.jobs import Jobs

_CALLS: tuple[Literal["get", "delete"], ...] = ("get", "delete")


class CollectorCoreMoves(CollectorMoves):
    weights = {**CollectorMoves.weights, "edge": 5, "reprieve": 2, "downtime": 1, "old": 2}

    @cached_property
    def _so_far(self) -> Jobs:
        return Jobs(self.history)

    def allows(self, step: Step) -> bool:
        """The rules leave open which of two Jobs goes first."""
        return True

    def edge(self, draw: Draw) -> Iterator[Step]:
        """To the last moment before the next deadline, and on to the last that is not late."""
        for deadline in self._so_far.catch_up().deadlines(NEAR)[:1]:
            for mark in (deadline - 1, deadline + self.history.late)[: draw.pick((1, 2))]:
                if mark > self.now:
                    yield Advance(by=mark - self.now)

    def reprieve(self, draw: Draw) -> Iterator[Step]:
        """A Job is spared unseen by the cache, perhaps while a call about it fails."""
        if self._frozen:
            return
        name, call, failing = draw.pick(NAMES), draw.pick(_CALLS), draw.one_in(2)
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=2)
        if failing:
            yield Refuse(call=call, of=name)
        yield from (verbs.SetPhase(job=job), Advance(by=draw.pick((500, 3000))))
        yield verbs.FreezeCache()
        if draw.one_in(2):
            yield verbs.SetTtl(job=job, ttl=draw.pick((None, 30)))
        else:
            yield verbs.SetPhase(job=job, phase="Running")
        if failing and draw.one_in(2):
            yield from (Advance(by=2000), Mend(call=call, of=name))
        yield Advance(by=5000)

    def old(self, draw: Draw) -> Iterator[Step]:
        """A long TTL that is nearly over, and at times a long outage at its end."""
        name, ttl = draw.pick(NAMES), draw.pick((60, 3600, 86_400, 3_000_000))
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=ttl)
        yield verbs.SetPhase(job=job, at=(2 - ttl) * 1000)
        if draw.one_in(16):
            yield from (Refuse(call=draw.pick(_CALLS), of=name), Advance(by=1_800_000))

    def downtime(self, draw: Draw) -> Iterator[Step]:
        """A Job finishes while the collector is off."""
        yield verbs.CreateJob(job=(job := self._fresh(draw.pick(NAMES))), ttl=draw.pick((0, 2, 5)))
        if self._running:
            yield Stop()
        yield from (verbs.SetPhase(job=job), Advance(by=draw.pick((1, 3000))), Start())
