"""What a history shows of each Job: when it may be deleted, when it must be, and when it was.

It shares no code with the model, so that the rules can judge that too.
"""

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import GROWTH, Outages, began, name_of

FINAL_PHASES = ("Completed", "Failed", "Terminated")
RETRY_WITHIN = 3600 * SECOND
_COUNTED = {"get": "reads", "delete": "deletes"}


@dataclass(slots=True)
class Entry:
    """A Job that exists and is not being deleted."""

    uid: str
    ttl: int | None
    successor: bool  # another Job had its name before
    written: int  # when its TTL or phase was last set
    phase: str = "Pending"
    finished: int | None = None
    skewed: bool = False  # its finish time was written by another clock
    edited: bool = False  # it was updated once finished
    starts: int = 0  # how often the collector had been started when it was last written
    denied: bool = False  # the API server told the collector that it is gone
    read_expired: float = -math.inf  # when a read last could have found it expired
    cleared_until: float = -math.inf  # an edit came too late for a delete that was on its way

    @property
    def deadline(self) -> int | None:
        if self.ttl is None or self.finished is None or self.phase not in FINAL_PHASES:
            return None
        return self.finished + self.ttl * SECOND


@dataclass(frozen=True, slots=True)
class Finding:
    """A Job that the collector deleted, or that is overdue."""

    moment: Moment
    job: Entry
    deleted: bool
    early: bool = False  # it was deleted, and had not expired
    failing: bool = False  # it is overdue, and a call about it has failed
    restarted: bool = False  # the collector has started since it was written
    frozen: bool = False
    running: bool = True


@dataclass
class Ledger:
    history: History
    jobs: dict[str, Entry] = field(default_factory=dict)  # by UID

    def __post_init__(self) -> None:
        self.outages = Outages(self.history)
        self._logged = "api-log" in self.history.offers
        self._taken = 0
        self._holders: dict[str, str] = {}
        self._failed: dict[str, tuple[int, int]] = {}  # by name: its first and last failed call
        self._sending: set[str] = set()  # the names with a delete that is stalled
        self._agenda: list[tuple[float, str]] = []  # a heap; no Job is due before its first entry
        self._free_since = self._starts = 0
        self._offset = self._least_offset = 0  # of the collector's clock

    def catch_up(self) -> Iterator[Finding]:
        """Takes in the moments that are new."""
        while self._taken < len(self.history):
            moment = self.history[self._taken]
            self._taken += 1
            created = self._write(moment)
            self._note_outages(moment)
            self._note_calls(moment)
            yield from self._deleted(moment, created)
            self._end_stalled_deletes(moment)
            yield from self._overdue(moment)

    def update(self) -> None:
        """For a reader that wants only the present."""
        list(self.catch_up())

    def deadlines(self, within: int) -> list[int]:
        """Those that are still to come in this span, the earliest first."""
        now = self.history.time
        every = {job.deadline for job in self.jobs.values()}
        return sorted(time for time in every if time is not None and now < time <= now + within)

    def due(self, job: Entry) -> float:
        """By when it must be deleted, if nothing holds the collector up any more."""
        name = name_of(job.uid)
        unseen = not self._logged and any((call, name) in self.outages.broken for call in _COUNTED)
        if job.deadline is None or job.denied or unseen:
            return math.inf
        due = max(job.deadline - self._least_offset, job.written, self._free_since)
        if name in self._failed:
            first, last = self._failed[name]
            due = max(due, last + max(RETRY_WITHIN, GROWTH * (last - first)))
        return due + self.history.late

    def _expired(self, job: Entry, time: int) -> bool:
        return job.deadline is not None and job.deadline <= time + self._offset

    def _holder(self, name: str) -> Entry | None:
        return self.jobs.get(self._holders.get(name, ""))

    def _schedule(self, job: Entry | None) -> None:
        if job and (due := self.due(job)) < math.inf:
            heapq.heappush(self._agenda, (due, job.uid))

    def _write(self, moment: Moment) -> list[str]:
        """Follows what the step does to a Job, and names one that it creates."""
        verb, arguments, now = moment.verb, moment.arguments, moment.time
        uid = arguments.get("job", "")
        if created := verb in ("create_job", "run_job"):
            older = self._holders.get(name_of(uid))
            self.jobs.pop(older or "", None)
            self._holders[name_of(uid)] = uid
            self.jobs[uid] = Entry(uid, arguments["ttl"], bool(older), now)
        if verb == "delete_job":
            self.jobs.pop(uid, None)
        elif verb != "add_dependant" and (job := self.jobs.get(uid)):
            job.edited |= job.phase in FINAL_PHASES
            if verb != "touch_job":
                self._edit(job, moment)
        return [uid] * created

    def _edit(self, job: Entry, moment: Moment) -> None:
        verb, arguments, now = moment.verb, moment.arguments, moment.time
        if self._expired(job, now):
            stalled = ("delete", name_of(job.uid)) in self.outages.stalled
            sent = stalled and (name_of(job.uid) in self._sending or not self._logged)
            until = math.inf if sent else job.read_expired + self.history.late
            job.cleared_until = max(job.cleared_until, until)
        if verb == "set_ttl":
            job.ttl = arguments["ttl"]
        elif verb != "create_job":
            at = arguments.get("at", 0)
            job.phase, job.skewed = arguments.get("phase", "Completed"), bool(at)
            job.finished = None if at is None else (now + at) // SECOND * SECOND
        job.written, job.starts = now, self._starts
        self._schedule(job)

    def _note_outages(self, moment: Moment) -> None:
        outages, held_up = self.outages, self.outages.held_up
        if moment.verb == "mend":
            call, name = moment.arguments["call"], name_of(moment.arguments["of"])
            waited = (call, name) in outages.stalled and name in self._failed
            if waited or not self._logged:
                self._fail(call, name, moment)
            if waited and call == "get":
                self._read(name, moment)
        outages.follow(moment)
        if held_up:
            self._free_since = moment.time
        if moment.verb == "mend":
            self._schedule(self._holder(name))
        elif moment.verb == "start":
            self._starts += 1
            forgotten, self._failed = self._failed, {}
            for name in forgotten:
                self._schedule(self._holder(name))
        elif moment.verb == "step_clock":
            self._offset += moment.arguments["by"]
            self._least_offset = min(self._least_offset, self._offset)

    def _note_calls(self, moment: Moment) -> None:
        for call, part in _COUNTED.items():
            for name in moment.changed(part):
                # A delete that leaves the Job was refused, if only for its precondition.
                left = moment.state["objects"].get(self._holders.get(name)) == "kept"
                if (call, name) in self.outages.broken or (call == "delete" and left):
                    self._fail(call, name, moment)
                if call == "get":
                    self._read(name, moment)
                elif (call, name) in self.outages.stalled:
                    self._sending.add(name)
                    if (job := self._holder(name)) and job.cleared_until >= began(moment):
                        job.cleared_until = math.inf

    def _read(self, name: str, moment: Moment) -> None:
        if (job := self._holder(name)) and self._expired(job, moment.time):
            job.read_expired = moment.time

    def _fail(self, call: str, name: str, moment: Moment) -> None:
        first, _ = self._failed.get(name, (began(moment), 0))
        self._failed[name] = first, moment.time
        if (call, name) in self.outages.denied and (job := self._holder(name)):
            job.denied = True

    def _deleted(self, moment: Moment, created: list[str]) -> Iterator[Finding]:
        for uid in (*created, *moment.changed("objects")):
            if uid in self.jobs and moment.state["objects"].get(uid) != "kept":
                job = self.jobs.pop(uid)
                early = not self._expired(job, moment.time) and job.cleared_until < began(moment)
                frozen, running = self.outages.frozen, self.outages.running
                yield Finding(moment, job, True, early=early, frozen=frozen, running=running)

    def _end_stalled_deletes(self, moment: Moment) -> None:
        if moment.verb == "mend" and moment.arguments["call"] == "delete":
            name = name_of(moment.arguments["of"])
            self._sending.discard(name)
            if (job := self._holder(name)) and job.cleared_until == math.inf:
                job.cleared_until = -math.inf

    def _overdue(self, moment: Moment) -> Iterator[Finding]:
        if self.outages.held_up or moment.time < self._free_since + self.history.late:
            return
        while self._agenda and self._agenda[0][0] <= moment.time:
            job = self.jobs.get(heapq.heappop(self._agenda)[1])
            if job and self.due(job) <= moment.time:
                failing, restarted = name_of(job.uid) in self._failed, job.starts < self._starts
                yield Finding(moment, replace(job), False, failing=failing, restarted=restarted)
            else:
                self._schedule(job)
