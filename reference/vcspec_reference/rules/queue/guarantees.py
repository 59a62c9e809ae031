"""The guarantees of any scheduling queue. Each is judged by what Pop hands out, and when."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.queue.deadlines import Cause, Wait
from vcspec_reference.rules.queue.entries import Entry
from vcspec_reference.rules.queue.limits import MOST_OVERTAKINGS, MOST_RETRIES, asks_for_hot_loops
from vcspec_reference.rules.queue.pops import Handout, Pops, Withheld
from vcspec_reference.rules.rule import KEPT, Breach, Checks, rule

_PLACES = ("active", "backoff", "parked")
_HANDING = ("add", "pop")


def _served(history: History) -> Iterator[tuple[Handout, Wait]]:
    """The pods that were owed, and came out."""
    return ((out, out.wait) for out in history.read(Pops).handouts if out.wait and out.owed)


def _served_in_time(history: History, cause: Cause) -> Iterator[Handout]:
    """One that came out later may only have been rescued."""
    for out, wait in _served(history):
        if wait.cause is cause and out.moment.time <= (wait.due or 0) + history.late:
            yield out


def _must_be_ready(wait: Wait, moment: Moment, history: History) -> bool:
    queued = wait.entry.index < moment.index
    return queued and wait.due is not None and wait.due + history.late <= moment.time


def _choices(history: History) -> Iterator[tuple[Handout, Wait, Entry]]:
    """Each pod that came out, with the first of those that had to be ready and stayed."""
    for out in history.read(Pops).handouts:
        if out.wait and out.passed_over:
            yield out, out.wait, out.passed_over


def _overdue(late: Withheld, note: str = "") -> Breach:
    waited = f"{(late.moment.time - late.since) / SECOND:.3f} s"
    return Breach(late.moment, f"Pop blocks {waited} after {late.pod} {late.cause}{note}")


def _withheld(history: History, *causes: Cause) -> Iterator[Breach]:
    return (_overdue(late) for late in history.read(Pops).withheld if late.cause in causes)


@rule("QUEUE-ONE-PLACE", provoked_by=[*_HANDING, "fail", "event", "update", "activate"])
def one_place(history: History) -> Checks:
    """A copy is left behind when a pod moves, as one does that is woken."""
    for moment in history:
        for pod in moment.changed(*_PLACES):
            places = [place for place in _PLACES for _ in range(moment.state[place].get(pod, 0))]
            if len(places) > 1:
                yield Breach(moment, f"{pod} is listed as {' and as '.join(places)}")
    yield from (KEPT for _, wait in _served(history) if wait.entry.retry_of and wait.woken)


@rule("QUEUE-NOT-LOST", provoked_by=[*_HANDING, "fail", "done"])
def not_lost(history: History) -> Checks:
    """Only a blocked Pop proves that a pod is late. The lists tell whether it is lost too."""
    for late in history.read(Pops).withheld:
        places = ["active"] if late.cause is Cause.ADDED else _PLACES
        if not any(late.pod in late.moment.state[place] for place in places):
            yield _overdue(late)
    yield from (KEPT for _, wait in _served(history) if wait.entry.retry_of)


@rule("QUEUE-HANDED-ONCE", provoked_by=[*_HANDING, "update", "done"])
def handed_once(history: History) -> Checks:
    """A pod comes out once for each time that it was queued, and never to two workers."""
    pops = history.read(Pops)
    for out in pops.handouts:
        if out.in_flight:
            yield Breach(out.moment, f"{out.pod} was handed out while it was in flight")
        elif not out.wait and not out.deleted:
            yield Breach(out.moment, f"{out.pod} was handed out, but was not queued")
    for moment in pops.unexplained:
        if moment.before["held"] and moment.result.get("outcome") != "closed":
            yield Breach(moment, "a blocked Pop returned, with a pod that was in flight")
    yield from (KEPT for moment in pops.starved if moment.state["held"])


@rule("QUEUE-STAYS-DELETED", provoked_by=[*_HANDING, "delete", "fail"])
def stays_deleted(history: History) -> Checks:
    """Only the caller can bring a deleted pod back."""
    pops = history.read(Pops)
    for out in pops.handouts:
        if out.deleted:
            yield Breach(out.moment, f"{out.pod} was handed out after it was deleted")
    for entry in filter(None, pops.entries.deleted.values()):
        if pops.starved and _must_be_ready(pops.deadlines.waits[entry], pops.starved[-1], history):
            yield KEPT  # had it stayed, that Pop would have got it


@rule("QUEUE-LATEST-VERSION", provoked_by=[*_HANDING, "update"])
def latest_version(history: History) -> Checks:
    """The labels show which version came out."""
    for out, wait in _served(history):
        result, first, latest = out.moment.result, wait.entry.first_version, wait.entry.version
        if latest and result.get("pod") == out.pod and "labels" in result:
            if (found := dict(result["labels"])) != (wanted := dict(latest.labels)):
                yield Breach(out.moment, f"{out.pod} came out labelled {found}, not {wanted}")
            elif first and first.labels != latest.labels:
                yield KEPT


@rule("QUEUE-PRIORITY", provoked_by=_HANDING)
def priority(history: History) -> Checks:
    """No pod overtakes a better one that must be ready."""
    for out, wait, left in _choices(history):
        if out.lead > 0:
            better = f"{left.pod}, which is ready and has a higher priority"
            yield Breach(out.moment, f"{out.pod} was handed out before {better}")
        elif out.lead and left.index < wait.entry.index:  # or their age decided it
            yield from [KEPT] * _must_be_ready(wait, out.moment, history)


@rule("QUEUE-NO-STARVATION", provoked_by=_HANDING)
def no_starvation(history: History) -> Checks:
    """The order among equals is free, if the one that has waited longest gets its turn."""
    overtakings: Counter[Entry] = Counter()
    for out, wait, left in _choices(history):
        younger_by = history[wait.entry.index].time - history[left.index].time
        if not out.lead and younger_by > 0:
            overtakings[left] += 1
            if (count := overtakings[left]) > MOST_OVERTAKINGS * out.most_queued:
                yield Breach(out.moment, f"{count} newer pods of its priority overtook {left.pod}")
        elif not out.lead and younger_by < 0:
            yield KEPT


@rule("QUEUE-POP-WAKES", provoked_by=_HANDING)
def pop_wakes(history: History) -> Checks:
    """A Pop neither sleeps beside an active pod, nor gives up on an open queue."""
    pops = history.read(Pops)
    asleep = (late for late in pops.withheld if late.pod in late.moment.state["active"])
    yield from (_overdue(late, ", although it is in activeQ") for late in asleep)
    for moment in pops.unexplained:
        if not moment.before["held"] or moment.result.get("outcome") == "closed":
            yield Breach(moment, "Pop returned nothing, although the queue is open")
    yield from (KEPT for out, _ in _served(history) if out.blocked_since is not None)


@rule("QUEUE-CLOSE-RELEASES", provoked_by=["pop", "close"])
def close_releases(history: History) -> Checks:
    pops = history.read(Pops)
    yield from (Breach(m, "a Pop stays blocked, although the queue is closed") for m in pops.stuck)
    closed_at = pops.entries.closed_at
    if closed_at >= 0 and history[closed_at].before["waiting"] and not history.state["waiting"]:
        yield KEPT


@rule("QUEUE-RETRY", provoked_by=[*_HANDING, "fail"])
def retry(history: History) -> Checks:
    """An error costs a backoff, and no more."""
    yield from _withheld(history, Cause.ERROR)
    yield from (KEPT for out in _served_in_time(history, Cause.ERROR) if out.unprompted)


@rule("QUEUE-NO-HOT-LOOP", provoked_by=[*_HANDING, "fail"])
def no_hot_loop(history: History) -> Checks:
    """Any backoff will do that keeps the rate of retries down."""
    retries: dict[str, list[int]] = defaultdict(list)
    for out in () if asks_for_hot_loops(history.given) else history.read(Pops).handouts:
        if out.unprompted and out.wait and (flight := out.wait.entry.retry_of):
            (times := retries[out.pod]).append(out.moment.time)
            last = times[-1 - MOST_RETRIES :]
            if len(last) > MOST_RETRIES and (span := last[-1] - last[0]) < SECOND:
                yield Breach(out.moment, f"{out.pod} was retried {len(last)} times in {span} ms")
            elif out.blocked_since is not None and out.blocked_since <= flight.returned:
                yield KEPT  # a Pop asked for it at once, and had to wait


@rule("QUEUE-EVENT-HEARD", provoked_by=[*_HANDING, "fail", "event", "update"])
def event_heard(history: History) -> Checks:
    """After a wanted event, a rejection costs a backoff and no more."""
    yield from _withheld(history, Cause.EVENT)
    yield from (KEPT for _ in _served_in_time(history, Cause.EVENT))


@rule("QUEUE-ACTIVATE-HEARD", provoked_by=[*_HANDING, "fail", "activate"])
def activate_heard(history: History) -> Checks:
    """Activate does at least what a wanted event does."""
    yield from _withheld(history, Cause.ACTIVATED)
    yield from (KEPT for _ in _served_in_time(history, Cause.ACTIVATED))


@rule("QUEUE-NOT-STRANDED", provoked_by=[*_HANDING, "fail", "long-waits"])
def not_stranded(history: History) -> Checks:
    """A rejected pod comes back even if no event does."""
    yield from _withheld(history, Cause.REJECTED)
    yield from (KEPT for out, w in _served(history) if w.cause is Cause.REJECTED and out.unprompted)


@rule("QUEUE-GATE-HOLDS", provoked_by=[*_HANDING, "gate"])
def gate_holds(history: History) -> Checks:
    """A queue may choose when to ask the gates, but at that moment all must admit the pod."""
    for out in history.read(Pops).handouts:
        if out.wait and not out.wait.entry.admitted:
            why = "was handed out, although a gate has refused it ever since it was queued"
            yield Breach(out.moment, f"{out.pod} {why}")
    yield from (KEPT for _ in history.read(Pops).gated)


@rule("QUEUE-GATE-FREED", provoked_by=[*_HANDING, "gate", "event", "long-waits"])
def gate_freed(history: History) -> Checks:
    """An open gate is noticed: soon after its event, and in the end without one."""
    yield from _withheld(history, Cause.UNGATED, Cause.GATE_EVENT)
    yield from (KEPT for _ in _served_in_time(history, Cause.GATE_EVENT))
