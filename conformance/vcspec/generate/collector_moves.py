"""Generated steps for the collector."""

from collections.abc import Iterator
from typing import Any, get_args

from vcspec.cases.given import Given
from vcspec.cases.state import Reply, State
from vcspec.cases.values import key_of
from vcspec.cases.verbs import Step, collector, common
from vcspec.generate.dice import Dice
from vcspec.generate.moves import Moves
from vcspec_reference.admission.admission import MAX_TTL

NAMES = ("a", "b", "other/a")
TTLS = (None, 0, 0, 1, 2, 2, 5, 30, 3_000_000, MAX_TTL)
PHASES: tuple[collector.Phase, ...] = (
    *get_args(collector.Phase),
    *("Completed", "Completed", "Failed", "Terminated") * 4,
)
OFFSETS = (None, 0, 0, 0, 0, 0, -1000, -5000, -600_000, 2000, 10_000)


class CollectorMoves(Moves):
    subject = "collector"
    length = 45
    weights = {  # noqa: RUF012
        "create": 5,
        "phase": 7,
        "wait": 9,
        "edit": 3,
        "delete": 1,
        "dependant": 2,
        "cache": 3,
        "refuse": 3,
        "retries": 2,
        "swap": 1,
        "stall": 3,
        "mend": 4,
        "restart": 1,
    }
    essential = frozenset({"create", "phase", "wait", "mend"})
    hard_places = (
        "deadline edge",
        "stale cache",
        "API error",
        "stalled call",
        "same-name replacement",
        "restart",
    )

    def __init__(self, given: Given, state: State) -> None:
        super().__init__(given, state)
        self._jobs: list[str] = []
        self._finalized: list[str] = []
        self._refused: set[tuple[str, str]] = set()
        self._stalled: set[tuple[str, str]] = set()
        self._frozen = False
        self._running = given.running

    @classmethod
    def setting(cls, dice: Dice, offers: frozenset[str]) -> Given:
        fields: dict[str, Any] = {"start": dice.pick((0, 0, 1, 400, 999))}
        if "workers" in offers and not dice.one_in(4):
            fields["workers"] = len(NAMES)
        if "start" in offers and dice.one_in(10):
            fields["running"] = False
        return Given(**fields)

    def _any(self, dice: Dice) -> list[str]:
        existing = [job for job in self._jobs if job in self.state["objects"]]
        return [dice.pick(existing)] if existing else []

    def create(self, dice: Dice) -> Iterator[Step]:
        name = dice.pick(NAMES)
        if key_of(name) not in map(key_of, self.state["objects"]) or dice.one_in(3):
            job = self._fresh(name)
            yield collector.CreateJob(job=job, ttl=dice.pick(TTLS), finalizer=dice.one_in(8))

    def phase(self, dice: Dice) -> Iterator[Step]:
        for job in self._any(dice):
            yield collector.SetPhase(job=job, phase=dice.pick(PHASES), at=dice.pick(OFFSETS))

    def wait(self, dice: Dice) -> Iterator[Step]:
        edge = self._until(1000)
        waits = (1, 4, 5, 10, 35, 500, edge - 1, edge, edge, edge + 999, edge + 1000, 5000, 30_000)
        retrying = self._refused and dice.one_in(24)
        yield common.Advance(by=2_400_000 if retrying else dice.pick(waits) or 1)

    def edit(self, dice: Dice) -> Iterator[Step]:
        for job in self._any(dice):
            touch = dice.one_in(3)
            yield (
                collector.TouchJob(job=job)
                if touch
                else collector.SetTtl(job=job, ttl=dice.pick(TTLS))
            )

    def delete(self, dice: Dice) -> Iterator[Step]:
        return (collector.DeleteJob(job=job) for job in self._any(dice))

    def dependant(self, dice: Dice) -> Iterator[Step]:
        if self._finalized and dice.one_in(2):
            yield collector.RemoveFinalizer(name=dice.pick(self._finalized))
            return
        for job in self._any(dice):
            yield collector.AddDependant(
                job=job, name=self._fresh("owned"), finalizer=dice.one_in(2)
            )

    def cache(self, dice: Dice) -> Iterator[Step]:
        yield collector.ThawCache() if self._frozen else collector.FreezeCache()

    def refuse(self, dice: Dice) -> Iterator[Step]:
        for job in self._any(dice):
            yield common.Refuse(
                call=dice.pick(("get", "delete")),
                of=job,
                answer=dice.pick(("error", "error", "not_found")),
                times=dice.pick((None, 1, 2, 4)),
            )

    def retries(self, dice: Dice) -> Iterator[Step]:
        """A Job that falls due while its calls fail, which single steps seldom add up to."""
        name = dice.pick(NAMES)
        yield collector.CreateJob(job=(job := self._fresh(name)), ttl=0)
        yield common.Refuse(
            call=dice.pick(("get", "delete")), of=name, times=dice.pick((None, 1, 3, 17))
        )
        yield collector.SetPhase(job=job)
        yield common.Advance(by=dice.pick((4, 5, 15, 34, 35, 1000, 1000, 400_000)))

    def swap(self, dice: Dice) -> Iterator[Step]:
        """A Job is replaced, unseen by the cache, before its deadline."""
        if self._frozen:
            return
        name = dice.pick(NAMES)
        yield collector.CreateJob(job=(first := self._fresh(name)), ttl=2)
        yield from (collector.SetPhase(job=first), collector.FreezeCache())
        yield collector.CreateJob(job=(second := self._fresh(name)), ttl=dice.pick(TTLS))
        yield from (collector.SetPhase(job=second), common.Advance(by=2000))

    def stall(self, dice: Dice) -> Iterator[Step]:
        return (common.Stall(call=dice.pick(("get", "delete")), of=job) for job in self._any(dice))

    def mend(self, dice: Dice) -> Iterator[Step]:
        if broken := sorted(self._refused | self._stalled):
            call, job = dice.pick(broken)
            yield common.Mend.model_validate({"call": call, "of": job})

    def restart(self, dice: Dice) -> Iterator[Step]:
        if self._running:
            yield collector.Stop()
            yield from self.wait(dice)
        yield common.Start()

    def allows(self, step: Step) -> bool:
        # With fewer workers than Jobs, a stall would show which of two Jobs due at once went first.
        return not isinstance(step, common.Stall) or (self.given.workers or 0) >= len(NAMES)

    def _reached(self, step: Step, reply: Reply) -> Iterator[str]:
        before, after = self.state, reply["state"]
        called = {
            (call, key_of(name))
            for call, counts in (("get", "reads"), ("delete", "deletes"))
            for name, count in after[counts].items()
            if count != before[counts].get(name)
        }
        if self._frozen and called and after["deletes"] == before["deletes"]:
            yield "stale cache"
        for place, broken in (("API error", self._refused), ("stalled call", self._stalled)):
            if any((call, key_of(job)) in called for call, job in broken):
                yield place
        if isinstance(step, common.Advance) and called and (self.now + step.by) % 1000 == 0:
            yield "deadline edge"
        elif isinstance(step, common.Start) and called:
            yield "restart"
        elif isinstance(step, collector.CreateJob):
            if key_of(step.job) in map(key_of, before["objects"]):
                yield "same-name replacement"
            self._jobs.append(step.job)
        self._note(step)

    def _note(self, step: Step) -> None:
        if getattr(step, "finalizer", False):
            self._finalized += step.introduces()
        elif isinstance(step, collector.RemoveFinalizer) and step.name in self._finalized:
            self._finalized.remove(step.name)
        elif isinstance(step, common.Refuse):
            self._refused.add((step.call, step.of))
        elif isinstance(step, common.Stall):
            self._stalled.add((step.call, step.of))
        elif isinstance(step, common.Mend):
            for broken in (self._refused, self._stalled):
                broken -= {
                    b for b in broken if (b[0], key_of(b[1])) == (step.call, key_of(step.of))
                }
        elif isinstance(step, collector.FreezeCache | collector.ThawCache):
            self._frozen = isinstance(step, collector.FreezeCache)
        elif isinstance(step, collector.Stop | common.Start):
            self._running = isinstance(step, common.Start)
