"""Reads a history once, and sets what the queue handed out against what it owed."""

from collections import deque
from dataclasses import dataclass, field

from vcspec_reference.rules.history import History, Moment, shared
from vcspec_reference.rules.queue.claims import Cause, Claim
from vcspec_reference.rules.queue.ledger import Ledger
from vcspec_reference.rules.queue.wants import Version


@dataclass(slots=True)
class Handout:
    """A pod that a Pop returned, at once or after blocking."""

    moment: Moment
    pod: str
    queued: bool  # an Add, an Update or a return may have queued it since it last came out
    deleted: bool
    in_flight: bool
    admitted: bool
    unprompted_retry: bool
    version: Version | None
    passed_over: str | None = None  # a ready pod of higher priority


@dataclass(frozen=True, slots=True)
class Withheld:
    """A pod that is overdue while a Pop waits."""

    moment: Moment
    pod: str
    cause: Cause
    since: int


@dataclass
class Account:
    ledger: Ledger
    handouts: list[Handout] = field(default_factory=list)
    withheld: list[Withheld] = field(default_factory=list)
    unexplained: list[Moment] = field(default_factory=list)  # a Pop returned, but no new pod
    stuck: list[Moment] = field(default_factory=list)  # a Pop is overdue after Close


@shared
def account(history: History) -> Account:
    """A Pop has `late` to return, from when it began or from when a pod fell due."""
    late = history.late
    books = Account(ledger := Ledger(history.given))
    blocked_since: deque[int] = deque()
    for moment in history:
        ledger.follow(moment)
        # A blocked Pop may have been served at the very start of a wait.
        began = moment.time - (moment.arguments["by"] if moment.verb == "advance" else 0)
        ledger.agenda.reach(began - late)
        _note_handouts(books, moment)
        blocked_since.extend([moment.time] * (moment.verb == "pop"))
        while len(blocked_since) > max(moment.state["waiting"], 0):
            blocked_since.popleft()
        if moment.verb == "close":
            blocked_since = deque([moment.time] * len(blocked_since))
        if not blocked_since or blocked_since[0] + late > moment.time:
            continue
        if ledger.closed_at >= 0:
            books.stuck.append(moment)
            continue
        ledger.agenda.reach(moment.time - late)
        books.withheld += [_withheld(moment, claim) for claim in ledger.agenda.take_ready()]
    return books


def _withheld(moment: Moment, claim: Claim) -> Withheld:
    """A gate that has opened is not to blame while the pod's last failure still holds it."""
    if claim.cause in (Cause.UNGATED, Cause.GATE_EVENT) and (attempt := claim.retry_of):
        if attempt.erred and claim.pod in moment.state["backoff"]:
            return Withheld(moment, claim.pod, Cause.ERROR, attempt.returned)
        if not claim.woken:
            return Withheld(moment, claim.pod, Cause.REJECTED, attempt.returned)
    return Withheld(moment, claim.pod, claim.cause, claim.since)


def _note_handouts(books: Account, moment: Moment) -> None:
    """A blocked Pop shows its pod only in `held`."""
    ledger, held, direct = books.ledger, moment.state["held"], moment.result.get("pod")
    served = [pod for pod in moment.changed("held") if pod in held and pod != direct]
    if moment.verb in ("done", "fail") and (pod := moment.arguments["pod"]) in held:
        served += [pod] * (pod not in served)
    handouts = [_hand_out(ledger, moment, pod) for pod in [*filter(None, [direct]), *served]]
    books.handouts += handouts
    if ledger.closed_at >= 0:
        return
    for handout in handouts:
        if handout.version:
            handout.passed_over = ledger.agenda.outranking(handout.version)
    returned = moment.before["waiting"] + (moment.verb == "pop") - moment.state["waiting"]
    if returned > len(handouts) and not any(
        pod in ledger.claims and not ledger.guards(pod) for pod in held
    ):
        books.unexplained.append(moment)


def _hand_out(ledger: Ledger, moment: Moment, pod: str) -> Handout:
    """Notes how things stood, and then tells the ledger."""
    claim = ledger.claims.get(pod)
    handout = Handout(
        moment,
        pod,
        queued=claim is not None,
        deleted=pod in ledger.deleted,
        in_flight=ledger.guards(pod),
        admitted=claim is None or claim.admitted,
        unprompted_retry=claim is not None and ledger.is_unprompted_retry(claim),
        version=claim.version if claim else None,
    )
    shown = moment.result.get("rejectors") if moment.result.get("pod") == pod else None
    ledger.hand_out(pod, shows_rejectors=shown != [])
    return handout
