"""The guarantees of any scheduling queue. Each is judged by what Pop hands out, and when."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.history import History
from vcspec_reference.rules.queue.account import Withheld, account
from vcspec_reference.rules.queue.claims import Cause
from vcspec_reference.rules.queue.limits import MOST_RETRIES, asks_for_hot_loops
from vcspec_reference.rules.rule import Breach, rule

_PLACES = ("active", "backoff", "parked")


def _breaches(withheld: Iterable[Withheld], note: str = "") -> Iterator[Breach]:
    """Says for each pod how long it has been owed, and why."""
    for late in withheld:
        waited = f"{(late.moment.time - late.since) / SECOND:.3f} s"
        yield Breach(late.moment, f"Pop blocks {waited} after {late.pod} {late.cause}{note}")


def _owed_for(history: History, *causes: Cause) -> Iterator[Breach]:
    """The pods that are overdue for one of these causes."""
    return _breaches(late for late in account(history).withheld if late.cause in causes)


def _listed(late: Withheld, *places: str) -> bool:
    """A queue's lists never convict it of a delay: they only tell which guarantee it broke."""
    return any(late.pod in late.moment.state[place] for place in places)


@rule("QUEUE-ONE-PLACE", provoked_by=["fail", "event", "update", "activate"])
def one_place(history: History) -> Iterator[Breach]:
    """No pod is listed twice."""
    for moment in history:
        for pod in moment.changed(*_PLACES):
            places = [place for place in _PLACES for _ in range(moment.state[place].get(pod, 0))]
            if len(places) > 1:
                yield Breach(moment, f"{pod} is listed as {' and as '.join(places)}")


@rule("QUEUE-NOT-LOST", provoked_by=["fail", "done"])
def not_lost(history: History) -> Iterator[Breach]:
    """An overdue pod is lost if it is new and not active, or if the queue lists it nowhere."""
    return _breaches(
        late
        for late in account(history).withheld
        if not _listed(late, *(["active"] if late.cause is Cause.ADDED else _PLACES))
    )


@rule("QUEUE-HANDED-ONCE", provoked_by=["update", "done"])
def handed_once(history: History) -> Iterator[Breach]:
    """A pod comes out once for each time that it was queued, and never to two workers."""
    books, found = account(history), []
    for out in books.handouts:
        if out.in_flight:
            found.append(Breach(out.moment, f"{out.pod} was handed out while it was in flight"))
        elif not out.queued and not out.deleted:
            found.append(Breach(out.moment, f"{out.pod} was handed out, but was not queued"))
    for moment in books.unexplained:
        if moment.before["held"] and moment.result.get("outcome") != "closed":
            found.append(Breach(moment, "a blocked Pop returned, with a pod that was in flight"))
    return iter(sorted(found, key=lambda breach: breach.moment.index))


@rule("QUEUE-STAYS-DELETED", provoked_by=["delete", "fail"])
def stays_deleted(history: History) -> Iterator[Breach]:
    """Only the caller can bring a deleted pod back."""
    for out in account(history).handouts:
        if out.deleted:
            yield Breach(out.moment, f"{out.pod} was handed out after it was deleted")


@rule("QUEUE-LATEST-VERSION", provoked_by=["update"])
def latest_version(history: History) -> Iterator[Breach]:
    """The labels show which version came out."""
    for out in account(history).handouts:
        result = out.moment.result
        if out.version and result.get("pod") == out.pod and "labels" in result:
            found, latest = dict(result["labels"]), dict(out.version.labels)
            if found != latest:
                yield Breach(out.moment, f"{out.pod} came out labelled {found}, not {latest}")


@rule("QUEUE-PRIORITY")
def priority(history: History) -> Iterator[Breach]:
    """No pod overtakes a better one that must be ready."""
    for out in account(history).handouts:
        if out.passed_over:
            better = f"{out.passed_over}, which is ready and has a higher priority"
            yield Breach(out.moment, f"{out.pod} was handed out before {better}")


@rule("QUEUE-POP-WAKES")
def pop_wakes(history: History) -> Iterator[Breach]:
    """A Pop neither sleeps beside an active pod, nor gives up on an open queue."""
    books = account(history)
    asleep = (late for late in books.withheld if _listed(late, "active"))
    found = list(_breaches(asleep, ", although it is in activeQ"))
    for moment in books.unexplained:
        if not moment.before["held"] or moment.result.get("outcome") == "closed":
            found.append(Breach(moment, "Pop returned nothing, although the queue is open"))
    return iter(sorted(found, key=lambda breach: breach.moment.index))


@rule("QUEUE-CLOSE-RELEASES", provoked_by=["close"])
def close_releases(history: History) -> Iterator[Breach]:
    """Workers can exit."""
    for moment in account(history).stuck:
        yield Breach(moment, "a Pop stays blocked, although the queue is closed")


@rule("QUEUE-RETRY", provoked_by=["fail"])
def retry(history: History) -> Iterator[Breach]:
    """An error costs a backoff, and no more."""
    return _owed_for(history, Cause.ERROR)


@rule("QUEUE-NO-HOT-LOOP", provoked_by=["fail"])
def no_hot_loop(history: History) -> Iterator[Breach]:
    """Any backoff will do that keeps the rate of retries down."""
    retries: dict[str, list[int]] = defaultdict(list)
    for out in () if asks_for_hot_loops(history.given) else account(history).handouts:
        if out.unprompted_retry:
            (times := retries[out.pod]).append(out.moment.time)
            if (
                len(times) > MOST_RETRIES
                and (span := times[-1] - times[-1 - MOST_RETRIES]) < SECOND
            ):
                often = f"{MOST_RETRIES + 1} times in {span} ms"
                yield Breach(out.moment, f"{out.pod} was retried {often}")


@rule("QUEUE-EVENT-HEARD", provoked_by=["fail", "event", "update"])
def event_heard(history: History) -> Iterator[Breach]:
    """After a wanted event, a rejection costs a backoff and no more."""
    return _owed_for(history, Cause.EVENT)


@rule("QUEUE-ACTIVATE-HEARD", provoked_by=["fail", "activate"])
def activate_heard(history: History) -> Iterator[Breach]:
    """Activate does at least what a wanted event does."""
    return _owed_for(history, Cause.ACTIVATED)


@rule("QUEUE-NOT-STRANDED", provoked_by=["fail", "long-waits"])
def not_stranded(history: History) -> Iterator[Breach]:
    """A rejected pod comes back even if no event does."""
    return _owed_for(history, Cause.REJECTED)


@rule("QUEUE-GATE-HOLDS", provoked_by=["gate"])
def gate_holds(history: History) -> Iterator[Breach]:
    """A queue may choose when to ask the gates, but at that moment all must admit the pod."""
    for out in account(history).handouts:
        if not out.admitted:
            why = "was handed out, although a gate has refused it ever since it was queued"
            yield Breach(out.moment, f"{out.pod} {why}")


@rule("QUEUE-GATE-FREED", provoked_by=["gate", "event", "long-waits"])
def gate_freed(history: History) -> Iterator[Breach]:
    """An open gate is noticed: soon after its event, and in the end without one."""
    return _owed_for(history, Cause.UNGATED, Cause.GATE_EVENT)
