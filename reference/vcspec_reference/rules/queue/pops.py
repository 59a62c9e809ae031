"""What each Pop got, and what was owed while one waited."""

from collections import deque
from dataclasses import dataclass
from typing import Self

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.queue.deadlines import Cause, Deadlines, Wait
from vcspec_reference.rules.queue.entries import Entry

_PROMPTS = ("update", "update_without_old", "activate")


@dataclass(slots=True)
class Handout:
    """A pod that a Pop returned, at once or after blocking."""

    moment: Moment
    pod: str
    wait: Wait | None  # None if nothing has queued it since it last came out
    owed: bool
    deleted: bool
    in_flight: bool
    unprompted: bool  # it is a retry, and nothing but time was a reason for it
    blocked_since: int | None  # of the Pop
    most_queued: int  # at any moment so far
    passed_over: Entry | None = None  # the first of those that must be ready, and have its urgency
    lead: int = 0  # by which that one's priority is the higher


@dataclass(frozen=True, slots=True)
class Withheld:
    """A pod that is overdue while a Pop waits."""

    moment: Moment
    pod: str
    cause: Cause
    since: int


class Pops:
    """A Pop has `late` to return, from when it began or from when a pod fell due."""

    def __init__(self, history: History) -> None:
        self.history, self.deadlines = history, Deadlines(history.given)
        self.entries = self.deadlines.entries
        self.handouts: list[Handout] = []
        self.withheld: list[Withheld] = []
        self.unexplained: list[Moment] = []  # a Pop returned, but no new pod
        self.starved: list[Moment] = []  # a Pop has had its time, and the queue is open
        self.stuck: list[Moment] = []  # likewise, but after Close
        self.gated: list[Moment] = []  # starved, while a gate refuses the pod that was added last
        self._blocked_since: deque[int] = deque()
        self._last_added: Entry | None = None
        self._called_at: dict[str, int] = {}  # the last Add, Update or Activate of each pod
        self._news_at = -1  # the last step that some queue takes for a reason to retry any pod
        self._taken = self._most_queued = 0

    def catch_up(self) -> Self:
        """Takes in the moments that are new."""
        for moment in self.history[self._taken :]:
            self.deadlines.follow(moment)
            if moment.verb in ("event", "assigned_pod", "done", *_PROMPTS):
                self._news_at = moment.index
            if moment.verb in ("add", *_PROMPTS):
                called = [moment.arguments["pod"], *moment.arguments.get("also", ())]
                self._called_at |= dict.fromkeys(called, moment.index)
            if moment.verb == "add":
                self._last_added = self.entries.queued[moment.arguments["pod"]]
            self._most_queued = max(self._most_queued, len(self.entries.queued))
            # A blocked Pop may have been served at the very start of a wait.
            self.deadlines.reach(moment.began - self.history.late)
            self._note_handouts(moment)
            self._note_blocked(moment)
        self._taken = len(self.history)
        return self

    def _note_handouts(self, moment: Moment) -> None:
        """A blocked Pop shows its pod only in `held`."""
        entries, held, direct = self.entries, moment.state["held"], moment.result.get("pod")
        served = [pod for pod in moment.changed("held") if pod in held and pod != direct]
        if moment.verb in ("done", "fail") and (pod := moment.arguments["pod"]) in held:
            served += [pod] * (pod not in served)
        handouts = [self._hand_out(moment, pod) for pod in [*filter(None, [direct]), *served]]
        self.handouts += handouts
        if entries.closed_at >= 0:
            return
        for out in handouts:
            if out.wait and (version := out.wait.entry.version):
                first = self.deadlines.first_ready(version.urgency)
                if first and first.version:
                    out.passed_over, out.lead = first, first.version.priority - version.priority
        returned = moment.before["waiting"] + (moment.verb == "pop") - moment.state["waiting"]
        if returned > len(handouts) and not any(
            pod in entries.queued and not entries.in_flight(pod) for pod in held
        ):
            self.unexplained.append(moment)

    def _hand_out(self, moment: Moment, pod: str) -> Handout:
        entries, direct = self.entries, moment.result.get("pod") == pod
        entry = entries.queued.get(pod)
        handout = Handout(
            moment,
            pod,
            self.deadlines.waits.get(entry),
            owed=bool(entry and entry.owed),
            deleted=pod in entries.deleted,
            in_flight=entries.in_flight(pod),
            unprompted=bool(entry and self._is_unprompted(entry)),
            blocked_since=None if direct else next(iter(self._blocked_since), None),
            most_queued=self._most_queued,
        )
        entries.hand_out(pod, shows_rejectors=not direct or moment.result.get("rejectors") != [])
        return handout

    def _is_unprompted(self, entry: Entry) -> bool:
        """Events prompt the retry of a rejected pod, but an error's backoff holds against them."""
        if not (flight := entry.retry_of):
            return False
        prompted_at = self._called_at.get(entry.pod, -1)
        return max(prompted_at, -1 if flight.erred else self._news_at) <= flight.index

    def _note_blocked(self, moment: Moment) -> None:
        blocked, late = self._blocked_since, self.history.late
        if moment.verb == "pop":
            blocked.append(moment.time)
        while len(blocked) > max(moment.state["waiting"], 0):
            blocked.popleft()
        if moment.verb == "close":
            blocked = self._blocked_since = deque([moment.time] * len(blocked))
        if not blocked or blocked[0] + late > moment.time:
            return
        if self.entries.closed_at >= 0:
            self.stuck.append(moment)
            return
        self.starved.append(moment)
        if (added := self._last_added) and added.owed and not added.admitted:
            self.gated.append(moment)
        self.deadlines.reach(moment.time - late)
        self.withheld += [_withheld(moment, wait) for wait in self.deadlines.take_overdue()]


def _withheld(moment: Moment, wait: Wait) -> Withheld:
    """A gate that has opened is not to blame while the pod's last failure still holds it."""
    pod, flight = wait.entry.pod, wait.entry.retry_of
    if flight and wait.cause in (Cause.UNGATED, Cause.GATE_EVENT):
        if flight.erred and pod in moment.state["backoff"]:
            return Withheld(moment, pod, Cause.ERROR, flight.returned)
        if not wait.woken:
            return Withheld(moment, pod, Cause.REJECTED, flight.returned)
    return Withheld(moment, pod, wait.cause, wait.since)
