"""Generated steps for the collector."""

from collections.abc import Iterator
from typing import Any, Literal, get_args

from vcspec.base import Draw, FaultMoves, Given, Reply, Size, Step
from vcspec.base.values import key_of
from vcspec.base.verbs import HOUR, Advance, Mend, Refuse, Stall, Start, Stop
from vcspec.subjects.collector import verbs
from vcspec.subjects.collector.closing import NEAR
from vcspec.subjects.collector.state import CollectorState
from vcspec_reference.admission.admission import MAX_TTL
from vcspec_reference.rules.collector.jobs import Jobs

NAMES = ("a", "b", "other/a")
TTLS = (None, 0, 0, 1, 2, 2, 5, 30, 3_000_000, MAX_TTL)
PHASES: tuple[verbs.Phase, ...] = (
    *get_args(verbs.Phase),
    *("Completed", "Completed", "Failed", "Terminated") * 4,
)
# A TTL, a phase and its time.
_UNEXPIRED: tuple[tuple[int | None, verbs.Phase, int | None], ...] = (
    (None, "Completed", 0),
    (30, "Completed", 0),
    *((0, phase, 0) for phase in ("Running", "Completing", "Aborted")),
    (0, "Completed", None),
)
CALLS: tuple[Literal["get", "delete"], ...] = ("get", "delete")
OFFSETS = (None, 0, 0, 0, 0, 0, -1000, -5000, -600_000, 2000, 10_000)


class CollectorMoves(FaultMoves[CollectorState]):
    turns = 3
    needs = frozenset({"create_job", "set_phase", "status-rewrites", "long-waits"})
    length = 45
    weights = {
        "create": 5,
        "phase": 7,
        "wait": 9,
        "edit": 3,
        "delete": 1,
        "dependant": 2,
        "cache": 3,
        "refuse": 3,
        "retries": 2,
        "swap": 2,
        "reprieve": 6,
        "unexpired": 5,
        "downtime": 1,
        "edge": 5,
        "old": 2,
        "stall": 3,
        "mend": 4,
        "restart": 1,
    }
    essential = frozenset({"create", "phase", "wait", "mend"})
    variants = (*[Size(3), Size(3), Size(24), Size(2, wait=3 * HOUR)] * 4, Size(150), Size(2100))

    def __init__(self, given: Given, state: CollectorState) -> None:
        super().__init__(given, state)
        self._finalized: list[str] = []

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        fields: dict[str, Any] = {"start": draw.pick((0, 0, 1, 400, 999))}
        if "workers" in offers and not draw.one_in(4):
            fields["workers"] = len(NAMES)
        if "start" in offers and draw.one_in(10):
            fields["running"] = False
        return Given(**fields)

    def _any(self, draw: Draw) -> list[str]:
        existing = [name for name in self.state["objects"] if name.partition("#")[0] in NAMES]
        return [draw.pick(existing)] if existing else []

    def create(self, draw: Draw) -> Iterator[Step]:
        name = draw.pick(NAMES)
        if key_of(name) not in map(key_of, self.state["objects"]) or draw.one_in(3):
            job = self._fresh(name)
            yield verbs.CreateJob(job=job, ttl=draw.pick(TTLS), finalizer=draw.one_in(8))

    def phase(self, draw: Draw) -> Iterator[Step]:
        for job in self._any(draw):
            yield verbs.SetPhase(job=job, phase=draw.pick(PHASES), at=draw.pick(OFFSETS))

    def wait(self, draw: Draw) -> Iterator[Step]:
        edge = self._until(1000)
        waits = (1, 4, 5, 10, 35, 500, edge - 1, edge, edge, edge + 999, edge + 1000, 5000, 30_000)
        retrying = self._outages.refused and draw.one_in(24)
        yield Advance(by=2_400_000 if retrying else draw.pick(waits) or 1)

    def edit(self, draw: Draw) -> Iterator[Step]:
        for job in self._any(draw):
            touch = draw.one_in(3)
            yield (verbs.TouchJob(job=job) if touch else verbs.SetTtl(job=job, ttl=draw.pick(TTLS)))

    def delete(self, draw: Draw) -> Iterator[Step]:
        return (verbs.DeleteJob(job=job) for job in self._any(draw))

    def dependant(self, draw: Draw) -> Iterator[Step]:
        if self._finalized and draw.one_in(2):
            yield verbs.RemoveFinalizer(name=draw.pick(self._finalized))
            return
        for job in self._any(draw):
            yield verbs.AddDependant(job=job, name=self._fresh("owned"), finalizer=draw.one_in(2))

    def cache(self, draw: Draw) -> Iterator[Step]:
        yield verbs.ThawCache() if self._outages.frozen else verbs.FreezeCache()

    def refuse(self, draw: Draw) -> Iterator[Step]:
        for job in self._any(draw):
            yield Refuse(
                call=draw.pick(CALLS),
                of=job,
                answer=draw.pick(("error", "error", "not_found", "lost")),
                times=draw.pick((None, 1, 2, 4)),
            )

    def retries(self, draw: Draw) -> Iterator[Step]:
        """A Job that falls due while its calls fail, which single steps seldom add up to."""
        name = draw.pick(NAMES)
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=0, finalizer=draw.one_in(3))
        refusal = Refuse(call=draw.pick(CALLS), of=name, times=draw.pick((None, 1, 3, 17)))
        yield refusal.model_copy(update={"answer": "not_found"}) if draw.one_in(4) else refusal
        yield verbs.SetPhase(job=job)
        yield Advance(by=draw.pick((4, 5, 15, 34, 35, 1000, 1000, 400_000)))

    def swap(self, draw: Draw) -> Iterator[Step]:
        """A Job is replaced, unseen by the cache, before its deadline."""
        yield from self._clear_the_way()
        name = draw.pick(NAMES)
        yield verbs.CreateJob(job=(first := self._fresh(name)), ttl=2)
        yield from (verbs.SetPhase(job=first), verbs.FreezeCache())
        yield verbs.CreateJob(job=(second := self._fresh(name)), ttl=draw.pick(TTLS))
        yield from (verbs.SetPhase(job=second), Advance(by=draw.pick((2000, 5000))))

    def reprieve(self, draw: Draw) -> Iterator[Step]:
        """A Job is spared, perhaps unseen by the cache, or while a call about it fails."""
        yield from self._clear_the_way()
        name, call, failing = draw.pick(NAMES), draw.pick(CALLS), draw.one_in(3)
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=2)
        if failing:
            yield Refuse(call=call, of=name)
        yield verbs.SetPhase(job=job)
        yield Advance(by=3000 if failing and draw.one_in(2) else 500)
        if draw.one_in(2):
            yield verbs.FreezeCache()
        if draw.one_in(2):
            yield verbs.SetTtl(job=job, ttl=draw.pick((None, 30)))
        else:
            yield verbs.SetPhase(job=job, phase="Running")
        if failing and draw.one_in(2):
            yield from (Advance(by=2000), Mend(call=call, of=name))
        yield Advance(by=5000)

    def unexpired(self, draw: Draw) -> Iterator[Step]:
        """A Job lacks one thing to expire, for long enough that a wrong collector takes it."""
        yield from self._clear_the_way()
        ttl, phase, at = draw.pick(_UNEXPIRED)
        yield verbs.CreateJob(job=(job := self._fresh(draw.pick(NAMES))), ttl=ttl)
        yield from (verbs.SetPhase(job=job, phase=phase, at=at), Advance(by=5000))

    def _clear_the_way(self) -> Iterator[Step]:
        """A collector that is held up keeps every Job, rightly or not."""
        for call, name in sorted(self._outages.stalled):
            yield Mend.model_validate({"call": call, "of": name})
        if self._outages.frozen:
            yield verbs.ThawCache()

    def downtime(self, draw: Draw) -> Iterator[Step]:
        """A Job finishes while the collector is off."""
        yield verbs.CreateJob(job=(job := self._fresh(draw.pick(NAMES))), ttl=draw.pick((0, 2, 5)))
        if self._outages.running:
            yield Stop()
        yield from (verbs.SetPhase(job=job), Advance(by=draw.pick((1, 3000))), Start())

    def edge(self, draw: Draw) -> Iterator[Step]:
        """To the last moment before the next deadline, and on to the last that is not late."""
        for deadline in self.history.read(Jobs).deadlines(NEAR)[:1]:
            for mark in (deadline - 1, deadline + self.history.late)[: draw.pick((1, 2))]:
                if mark > self.now:
                    yield Advance(by=mark - self.now)

    def old(self, draw: Draw) -> Iterator[Step]:
        """A long TTL that is nearly over, and at times a long outage at its end."""
        name, ttl = draw.pick(NAMES), draw.pick((60, 3600, 86_400, 3_000_000))
        yield verbs.CreateJob(job=(job := self._fresh(name)), ttl=ttl)
        yield verbs.SetPhase(job=job, at=(2 - ttl) * 1000)
        if draw.one_in(16):
            yield from (Refuse(call=draw.pick(CALLS), of=name), Advance(by=5 * HOUR))

    def stall(self, draw: Draw) -> Iterator[Step]:
        for job in self._any(draw):
            yield Stall(call=draw.pick(CALLS), of=job)
            if draw.one_in(2):  # so that the call is made, and another Job falls due meanwhile
                yield from (verbs.SetTtl(job=job, ttl=0), verbs.SetPhase(job=job))
                yield from self.retries(draw)

    def restart(self, draw: Draw) -> Iterator[Step]:
        if self._outages.running:
            yield Stop()
            yield from self.wait(draw)
        yield Start()

    def foresees(self, step: Step) -> bool:
        # With fewer workers than Jobs, a stall would show which of two Jobs due at once went first.
        return not isinstance(step, Stall) or (self.given.workers or 0) >= len(NAMES)

    def follow(self, step: Step, reply: Reply[CollectorState]) -> None:
        super().follow(step, reply)
        if vars(step).get("finalizer"):
            self._finalized += step.introduces()
        elif isinstance(step, verbs.RemoveFinalizer) and step.name in self._finalized:
            self._finalized.remove(step.name)
