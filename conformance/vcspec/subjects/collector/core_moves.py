"""Generated steps for any collector. They aim at the moments at which a guarantee is decided."""

from collections.abc import Iterator
from functools import cached_property

from vcspec.base import Draw, Step
from vcspec.base.verbs import Advance, Refuse
from vcspec.subjects.collector import verbs
from vcspec.subjects.collector.closing import NEAR
from vcspec.subjects.collector.moves import CALLS, NAMES, CollectorMoves
from vcspec_reference.rules.collector.jobs import Jobs


class CollectorCoreMoves(CollectorMoves):
    weights = {**CollectorMoves.weights, "edge": 5, "old": 2}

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

    def old(self, draw: Draw) -> Iterator[Step]:
        """A long TTL that is nearly over, and at times a long outage at its end."""
        name, ttl = draw.pick(NAMES), draw.pick((60, 3600, 86_400, 3_000_000))
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=ttl)
        yield verbs.SetPhase(job=job, at=(2 - ttl) * 1000)
        if draw.one_in(16):
            yield from (Refuse(call=draw.pick(CALLS), of=name), Advance(by=1_800_000))
