"""What a history shows of each Job: when it may be deleted, when it must be, and when it was."""

import heapq
import math
from copy import copy
from dataclasses import dataclass
from typing import Literal, Self

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import GROWTH, Outages, name_of

RETRY_WITHIN = 3600 * SECOND
REWATCH_WITHIN = 60 * SECOND  # client-go's longest backoff
COUNTED = {"get": "reads", "delete": "deletes"}

Condition = Literal["free", "frozen", "stalled", "off"]


@dataclass(slots=True)
class Period:
    """A time in which the collector's condition stayed the same."""

    condition: Condition
    until: int
    late: int


@dataclass(slots=True)
class Job:
    """A Job as it was from one write to the next."""

    uid: str
    ttl: int | None
    successor: bool  # another Job had its name before
    period: Period  # in which it was written
    written: int = 0  # when its TTL or phase was last set
    phase: str = "Pending"
    finished: int | None = None
    skewed: bool = False  # its finish time was written by another clock
    edited: bool = False  # it was updated once finished
    known_as: "Job | None" = None  # what a collector that has missed the write takes it for
    until: float = math.inf  # when it was last seen so, with no call about it broken
    refused: bool = False  # a call about it was refused once it had expired
    starts: int = 0  # how often the collector had been started when it was last written
    denied: bool = False  # the API server told the collector that it is gone
    mended: int = 0  # when calls about it were last made to work again
    read_expired: float = -math.inf  # when a read last could have found it expired
    cleared_until: float = -math.inf  # an edit came too late for a delete that was on its way

    @property
    def final(self) -> bool:
        return self.phase in ("Completed", "Failed", "Terminated")

    @property
    def ttl_ends(self) -> int | None:
        if self.ttl is None or self.finished is None:
            return None
        return self.finished + self.ttl * SECOND

    @property
    def deadline(self) -> int | None:
        return self.ttl_ends if self.final else None

    def outlived(self, mistaken: int | None, condition: Condition = "free") -> bool:
        """Whether a collector that took this for the deadline would have been seen to delete it."""
        if mistaken is None or self.period.condition != condition:
            return False
        seen_by = max(mistaken, self.written) + self.period.late
        wrongly = self.deadline is None or seen_by < self.deadline or condition == "off"
        return wrongly and seen_by <= min(self.until, self.period.until)


@dataclass(frozen=True, slots=True)
class Deletion:
    moment: Moment
    job: Job
    early: bool
    prompt: bool  # it had expired, and was seen to be gone by when it was due
    frozen: bool
    running: bool
    restarted: bool  # the collector has started since it was written


@dataclass(frozen=True, slots=True)
class Overdue:
    moment: Moment
    job: Job
    failing: bool  # a call about it has failed
    restarted: bool


class Jobs:
    def __init__(self, history: History) -> None:
        self.history, self.outages = history, Outages(history.given["running"])
        self.present: dict[str, Job] = {}  # by name, without those that are being deleted
        self.versions: list[Job] = []
        self.deletions: list[Deletion] = []
        self.overdue: list[Overdue] = []
        self._logged = "api-log" in history.offers
        self._lag = history.late if history.lags else -math.inf  # by which a deletion may show late
        self._period = Period(_condition(self.outages), 0, history.late)
        self._uids: dict[str, str] = {}  # the latest of each name
        self._failed: dict[str, tuple[int, int]] = {}  # by name: its first and last failed call
        self._sending: set[str] = set()  # the names with a delete that is stalled
        self._agenda: list[tuple[float, str]] = []  # a heap; no Job is due before its first entry
        self._taken = self._free_since = self._starts = 0
        self._offset = self._least_offset = 0  # of the collector's clock

    def catch_up(self) -> Self:
        """Takes in the moments that are new."""
        for moment in self.history[self._taken :]:
            self._write(moment)
            self._note_outages(moment)
            self._note_calls(moment)
            self._note_deletions(moment)
            self._note_overdue(moment)
        self._taken = len(self.history)
        return self

    def deadlines(self, within: int) -> list[int]:
        """Those that are still to come in this span, the earliest first."""
        now, every = self.history.time, {job.deadline for job in self.present.values()}
        return sorted(time for time in every if time is not None and now < time <= now + within)

    def due(self, job: Job) -> float:
        """By when it must be deleted, if nothing holds the collector up any more."""
        name, lags = name_of(job.uid), self.history.lags
        untimed = self._is_broken(name) and (lags or not self._logged)
        if job.deadline is None or job.denied or untimed:
            return math.inf
        due = max(job.deadline - self._least_offset, job.written, self._free_since)
        if name in self._failed:
            first, last = self._failed[name]
            at_least = job.mended if lags else last + RETRY_WITHIN  # no live run can wait an hour
            due = max(due, at_least, last + GROWTH * (last - first))
        return due + self.history.late

    def _is_broken(self, name: str) -> bool:
        return ("get", name) in self.outages.broken or ("delete", name) in self.outages.broken

    def _expired(self, job: Job, time: int) -> bool:
        return job.deadline is not None and job.deadline <= time + self._offset

    def _schedule(self, name: str) -> None:
        if (job := self.present.get(name)) and (due := self.due(job)) < math.inf:
            heapq.heappush(self._agenda, (due, job.uid))

    def _with_uid(self, uid: str) -> Job | None:
        job = self.present.get(name_of(uid))
        return job if job and job.uid == uid else None

    def _write(self, moment: Moment) -> None:
        verb, arguments, now = moment.verb, moment.arguments, moment.time
        if "job" not in arguments or verb == "add_dependant":
            return
        uid, name = arguments["job"], name_of(arguments["job"])
        if verb in ("create_job", "run_job"):
            job = Job(uid, arguments["ttl"], name in self._uids, self._period)
            self._uids[name] = uid
        elif same := self._with_uid(uid):
            job = copy(same)
        else:
            return
        if old := self.present.pop(name, None):
            old.until = min(old.until, now)
            unheard = old.period is self._period and self.outages.frozen
            job.known_as = old.known_as if unheard else old
        if verb != "delete_job":
            job.edited |= job.final
            job.period, job.refused = self._period, False
            job.until = now if self._is_broken(name) else math.inf
            self.present[name] = job
            self.versions.append(job)
            if verb != "touch_job":
                self._edit(job, moment)

    def _edit(self, job: Job, moment: Moment) -> None:
        verb, arguments, now, name = moment.verb, moment.arguments, moment.time, name_of(job.uid)
        if self._expired(job, now):
            stalled = ("delete", name) in self.outages.stalled
            sent = stalled and (name in self._sending or not self._logged)
            until = math.inf if sent else job.read_expired + self.history.late
            job.cleared_until = max(job.cleared_until, until, now + self._lag)
        if verb == "set_ttl":
            job.ttl = arguments["ttl"]
        elif verb != "create_job":
            at = arguments.get("at", 0)
            job.phase, job.skewed = arguments.get("phase", "Completed"), bool(at)
            stamp = None if at is None else (now + at) // SECOND * SECOND
            job.finished = arguments.get("stored", stamp)  # a live target tells what it stored
        job.written, job.starts = now, self._starts
        self._schedule(name)

    def _note_outages(self, moment: Moment) -> None:
        outages, verb, name = self.outages, moment.verb, name_of(moment.arguments.get("of", ""))
        if outages.held_up or verb == "break_watch":
            deaf = REWATCH_WITHIN if verb == "break_watch" and not self.history.lags else 0
            self._free_since = max(self._free_since, moment.time + deaf)
        if verb == "mend":
            call = moment.arguments["call"]
            waited = (call, name) in outages.stalled and name in self._failed
            if waited or not self._logged:
                self._fail(call, name, moment)
            if waited and call == "get":
                self._read(name, moment)
        outages.follow(moment.verb, moment.arguments)
        if verb == "mend" and (job := self.present.get(name)):
            job.mended = moment.time
            self._schedule(name)
        elif verb == "refuse" and (job := self.present.get(name)):
            job.until = min(job.until, moment.time)
        elif verb == "start":
            self._starts += 1
            forgotten, self._failed = self._failed, {}
            for name in forgotten:
                self._schedule(name)
        elif verb == "step_clock":
            self._offset += moment.arguments["by"]
            self._least_offset = min(self._least_offset, self._offset)
        self._period.until = moment.time
        if (condition := _condition(outages)) != self._period.condition:
            self._period = Period(condition, moment.time, self.history.late)

    def _note_calls(self, moment: Moment) -> None:
        for call, part in COUNTED.items():
            for name in moment.changed(part):
                # A delete that leaves the Job was refused, if only for its precondition.
                left = moment.state["objects"].get(self._uids.get(name)) == "kept"
                refused = call == "delete" and left and not self.history.lags
                if (call, name) in self.outages.broken or refused:
                    self._fail(call, name, moment)
                if call == "get":
                    self._read(name, moment)
                elif (call, name) in self.outages.stalled:
                    self._sending.add(name)
                    if (job := self.present.get(name)) and job.cleared_until >= moment.began:
                        job.cleared_until = math.inf

    def _read(self, name: str, moment: Moment) -> None:
        if (job := self.present.get(name)) and self._expired(job, moment.time):
            job.read_expired = moment.time

    def _fail(self, call: str, name: str, moment: Moment) -> None:
        first, _ = self._failed.get(name, (moment.began, 0))
        self._failed[name] = first, moment.time
        if job := self.present.get(name):
            job.denied |= (call, name) in self.outages.denied
            refused = (call, name) in self.outages.broken and not self.outages.held_up
            job.refused |= refused and self._expired(job, moment.time)

    def _note_deletions(self, moment: Moment) -> None:
        created = [moment.arguments["job"]] if moment.verb in ("create_job", "run_job") else []
        for uid in (*created, *moment.changed("objects")):
            if (job := self._with_uid(uid)) and moment.state["objects"].get(uid) != "kept":
                expired, job.until = self._expired(job, moment.time), min(job.until, moment.began)
                early = not expired and job.cleared_until < moment.began
                prompt = expired and moment.time <= self.due(job)
                collector = self.outages.frozen, self.outages.running, job.starts < self._starts
                self.deletions.append(Deletion(moment, job, early, prompt, *collector))
                del self.present[name_of(uid)]
        if moment.verb == "mend" and moment.arguments["call"] == "delete":
            self._sending.discard(name := name_of(moment.arguments["of"]))
            if (job := self.present.get(name)) and job.cleared_until == math.inf:
                job.cleared_until = moment.time + self._lag

    def _note_overdue(self, moment: Moment) -> None:
        if self.outages.held_up or moment.time < self._free_since + self.history.late:
            return
        while self._agenda and self._agenda[0][0] <= moment.time:
            if job := self._with_uid(heapq.heappop(self._agenda)[1]):
                if self.due(job) > moment.time:
                    self._schedule(name_of(job.uid))
                    continue
                failing, restarted = name_of(job.uid) in self._failed, job.starts < self._starts
                self.overdue.append(Overdue(moment, job, failing, restarted))


def _condition(outages: Outages) -> Condition:
    if not outages.running:
        return "off"
    return "stalled" if outages.stalled else "frozen" if outages.frozen else "free"
