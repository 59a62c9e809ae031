"""Generated steps for any queue. They follow its answers, and need not be predictable."""

from collections.abc import Iterable, Iterator

from vcspec.base import Draw, Given, Step
from vcspec.base.verbs import Advance
from vcspec.subjects.queue import verbs
from vcspec.subjects.queue.moves import EVENTS, LABELS, MOST_WAITING, NAMES, QueueMoves
from vcspec_reference.rules.queue import limits

_CROWD = ("team/a-web", "team-a/web", "team/aweb", "teama/web", *(f"job-{n}" for n in range(16)))


class CoreMoves(QueueMoves):
    length = 100  # room for a hot loop
    weights = QueueMoves.weights | {
        "starve": 3,
        "contest": 2,
        "wanted": 4,
        "spin": 2,
        "add_again": 1,
    }

    @classmethod
    def setting(cls, draw: Draw, offers: frozenset[str]) -> Given:
        """With a time of 0, a correct queue may ask a gate in every millisecond of a long wait."""
        given = super().setting(draw, offers)
        times = ("initial_backoff", "max_backoff", "max_parked")
        return given.model_copy(update={name: 700 for name in times if not getattr(given, name)})

    def propose(self, move: str, draw: Draw) -> Iterable[Step]:
        """The long moves fill most of a scenario, and need an empty queue."""
        opening = not len(self.history) and draw.one_in(5)
        return super().propose(draw.pick(("crowd", "stream")) if opening else move, draw)

    def crowd(self, draw: Draw) -> Iterator[Step]:
        """Many pods, some with names that look alike, wait for one event."""
        for pod in _CROWD:
            yield from (verbs.Add(pod=pod), verbs.Pop(), verbs.Fail(pod=pod, rejectors=["Fit"]))
        yield from (verbs.Event(event="*/*"), Advance(by=limits.retry_limit(self.history.given)))
        yield from [verbs.Pop()] * (len(_CROWD) - MOST_WAITING)
        yield from self.starve(draw)

    def stream(self, draw: Draw) -> Iterator[Step]:
        """Newer pods keep coming, as fast as they are taken."""
        yield from (verbs.Add(pod="old"), Advance(by=self.history.late + 1))
        for number in range(3 * limits.MOST_OVERTAKINGS):
            yield from (verbs.Add(pod=f"job-{number}"), verbs.Pop())

    def pop(self, draw: Draw) -> Iterator[Step]:
        """A queue that is late needs time to answer."""
        yield from super().pop(draw)
        if self.state["waiting"] and draw.one_in(2):
            yield Advance(by=self.history.late or 1)

    def starve(self, draw: Draw) -> Iterator[Step]:
        """Only a Pop that stays blocked shows that a pod is overdue."""
        yield from [verbs.Ungate(pod=pod, by=by) for pod, by in self._gates.items()][:1]
        for _ in NAMES:
            if not self.state["waiting"]:
                yield verbs.Pop()
        limit = draw.pick((limits.retry_limit, limits.retry_limit, limits.rescue_limit))
        yield Advance(by=limit(self.history.given) + self.history.late)

    def contest(self, draw: Draw) -> Iterator[Step]:
        """Priority binds only among pods that have had time to become ready."""
        for name in draw.some(NAMES):
            yield from self.add(draw, name)
        yield Advance(by=self.history.late + draw.pick((1, limits.retry_limit(self.history.given))))
        yield verbs.Pop()

    def wanted(self, draw: Draw) -> Iterator[Step]:
        """A rejection and an event that its plugin registered for, in either order."""
        plugin = draw.pick(list(self.given.plugins))
        events = [event for event in self.given.plugins[plugin] if event in EVENTS] or EVENTS
        for pod in self.state["held"][:1]:
            steps = [verbs.Fail(pod=pod, rejectors=[plugin]), verbs.Event(event=draw.pick(events))]
            yield from steps[:: draw.pick((1, -1))]

    def spin(self, draw: Draw) -> Iterator[Step]:
        """Fails a pod again and again: as fast as it comes back, or after each backoff."""
        rejectors = draw.some(list(self.given.plugins)[:1], 3)
        pause = draw.pick((20, limits.retry_limit(self.history.given) + self.history.late))
        for pod in self.state["held"][:1]:
            yield verbs.ClearRejectors(pod=pod)
            for _ in range(limits.MOST_RETRIES + 2):
                yield from (verbs.Fail(pod=pod, rejectors=rejectors), verbs.Pop())
                if self.state["waiting"]:
                    yield Advance(by=pause)

    def add_again(self, draw: Draw) -> Iterator[Step]:
        return (verbs.Add(pod=pod, labels=draw.pick(LABELS)) for pod in self._any(draw))
