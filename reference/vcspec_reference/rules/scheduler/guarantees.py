"""The guarantees of any scheduler. The general come first, and then their special forms."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import began, floods, name_of
from vcspec_reference.rules.rule import Breach, rule
from vcspec_reference.rules.scheduler.ledger import BOUND_WITHIN, Entry, Ledger

_PLACING = ("add_node", "submit_pod")


def _left_waiting(history: History) -> Iterator[tuple[Breach, Entry, Ledger]]:
    """The pods that fit, and are still unbound after a long quiet."""
    ledger, looked_at = Ledger(history), None
    for moment in ledger.catch_up():
        quiet = moment.time - ledger.quiet_since
        if quiet >= BOUND_WITHIN:
            if looked_at != ledger.quiet_since:
                looked_at, owed = ledger.quiet_since, sorted(ledger.owed(), key=lambda o: -o[1])
            while owed and owed[-1][1] <= moment.time:
                pod, _ = owed.pop()
                why = f"{pod.uid} is unbound, although a node has had room for {quiet} ms"
                yield Breach(moment, why), pod, ledger


def _overtakers(history: History) -> Iterator[tuple[Breach, Entry]]:
    """The pods of a backlog that took the last room from one of higher priority.

    Elsewhere the order is open: a pod may be backing off, and workers race each other.
    """
    ledger, started = Ledger(history), False
    for moment in ledger.catch_up() if (history.given.get("workers") or 1) == 1 else ():
        if ledger.troubled or (started and moment.verb != "advance"):
            return
        started |= moment.verb == "start"
        if started and ledger.just_bound:
            yield from _overtaking(moment, ledger)


def _overtaking(moment: Moment, ledger: Ledger) -> Iterator[tuple[Breach, Entry]]:
    room = ledger.most_room()
    shut_out = sorted((p for p in ledger.waiting.values() if p.cpu > room), key=lambda p: p.cpu)
    highest = list(accumulate(((other.priority, other.uid) for other in shut_out), max))
    for pod in ledger.just_bound:
        no_larger = bisect_right(shut_out, pod.cpu, key=lambda other: other.cpu)
        if no_larger and highest[no_larger - 1][0] > pod.priority:
            _, loser = highest[no_larger - 1]
            yield Breach(moment, f"{pod.uid} took the room of {loser}, which outranks it"), pod


@rule("SCHED-NO-OVERCOMMIT", provoked_by=_PLACING)
def no_overcommit(history: History) -> Iterator[Breach]:
    """A bind may have been chosen before its node shrank: just before, unless it was held up."""
    ledger = Ledger(history)
    for moment in ledger.catch_up():
        for pod in ledger.just_bound:
            node, held_up = pod.node or "", name_of(pod.uid) in ledger.troubled
            chosen = pod.submitted - 1 if held_up else began(moment) - history.late
            if (excess := -ledger.free[node]) > ledger.lost_since(node, chosen):
                yield Breach(moment, f"the pods on {pod.node} ask for {excess} cpu too many")


@rule("SCHED-BIND", provoked_by=[*_PLACING, "remove_node"])
def bound_once_to_a_real_node(history: History) -> Iterator[Breach]:
    ledger = Ledger(history)
    for moment in ledger.catch_up():
        for pod in ledger.just_bound:
            went = ledger.removed.get(pod.node or "")
            known = went is not None and went + history.late <= began(moment)
            if known and name_of(pod.uid) not in ledger.troubled:  # or it was chosen before
                yield Breach(moment, f"{pod.uid} was bound to {pod.node}, which does not exist")
        for uid in moment.changed("nodes"):
            if uid in ledger.pods and moment.state["nodes"].get(uid, "") != ledger.pods[uid].node:
                yield Breach(moment, f"{uid} was moved or deleted")


@rule("SCHED-BIND", provoked_by=[*_PLACING, "remove_pod", "long-waits"])
def bound_in_the_end(history: History) -> Iterator[Breach]:
    for breach, pod, ledger in _left_waiting(history):
        if name_of(pod.uid) not in ledger.troubled:
            yield breach


@rule("SCHED-KEEPS-TRYING", provoked_by=["refuse:bind", "long-waits"])
def keeps_trying(history: History) -> Iterator[Breach]:
    for breach, pod, ledger in _left_waiting(history):
        if name_of(pod.uid) in ledger.troubled:
            yield breach


@rule("SCHED-NO-HOT-LOOP", needs=["api-log"], provoked_by=["refuse:bind"])
def no_hot_loop(history: History) -> Iterator[Breach]:
    return floods(history, "binds")


@rule("SCHED-GATES", provoked_by=["edit_pod", "api-log"])
def gated_pods_are_left_alone(history: History) -> Iterator[Breach]:
    ledger = Ledger(history)
    for moment in ledger.catch_up():
        for uid in moment.changed("nodes", "binds", "conditions"):
            if (pod := ledger.pods.get(uid)) and pod.gated:
                if pod.node or moment.state.get("binds", {}).get(uid):
                    yield Breach(moment, f"{uid} has a scheduling gate, and got a bind request")
                elif moment.state["conditions"].get(uid) != "SchedulingGated":
                    yield Breach(moment, f"{uid} has a scheduling gate, and lost its condition")


@rule("SCHED-HIGHER-FIRST", provoked_by=["start", "priorities"])
def higher_priority_first(history: History) -> Iterator[Breach]:
    return (breach for breach, _ in _overtakers(history))


@rule("SCHED-URGENCY-INTERNAL", provoked_by=["start", "priorities"])
def submitted_urgency_gains_nothing(history: History) -> Iterator[Breach]:
    return (breach for breach, pod in _overtakers(history) if pod.urgency is not None)


@rule("SCHED-NO-NOMINATION", provoked_by=["priorities", "long-waits"])
def waiting_pods_reserve_nothing(history: History) -> Iterator[Breach]:
    """A pod that fits is left waiting behind one of higher priority that does not."""
    looked_at = None
    for breach, pod, ledger in _left_waiting(history):
        if looked_at != ledger.quiet_since:
            looked_at, room = ledger.quiet_since, ledger.most_room()
            too_big = (other for other in ledger.waiting.values() if other.cpu > room)
            highest = max(too_big, key=lambda other: other.priority, default=pod)
        if highest.cpu > room and highest.priority > pod.priority:
            yield Breach(breach.moment, f"{breach.why}, and {highest.uid} cannot use it")
