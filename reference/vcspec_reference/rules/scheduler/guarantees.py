"""The guarantees of any scheduler. The general come first, and then their special forms."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import call_rates, name_of
from vcspec_reference.rules.rule import KEPT, Breach, Checks, rule
from vcspec_reference.rules.scheduler.cluster import Cluster, Pod

_PLACING = ("add_node", "submit_pod")


def _unbound(moment: Moment, pod: Pod, cluster: Cluster, note: str = "") -> Breach:
    quiet = moment.time - cluster.quiet_since
    why = f"{pod.uid} is unbound, although a node has had room for {quiet} ms"
    return Breach(moment, why + note)


@rule("SCHED-NO-OVERCOMMIT", provoked_by=_PLACING, live=True)
def no_overcommit(history: History) -> Checks:
    """A bind may have been chosen before its node shrank: just before, unless it was held up."""
    cluster = Cluster(history)
    for moment in cluster.catch_up():
        for pod in cluster.just_bound:
            node, held_up = pod.node or "", name_of(pod.uid) in cluster.troubled
            chosen = pod.submitted - 1 if held_up else moment.began - history.late
            if (excess := -cluster.free[node]) > cluster.lost_since(node, chosen):
                yield Breach(moment, f"the pods on {pod.node} ask for {excess} cpu too many")
        left = cluster.newest_waiting() if cluster.has_settled(moment) else None
        if left and len(cluster.free) > len(cluster.removed) and left.cpu > cluster.most_room():
            yield KEPT


@rule("SCHED-BIND", provoked_by=[*_PLACING, "remove_node", "remove_pod", "long-waits"])
def bound_for_good_to_a_real_node(history: History) -> Checks:
    cluster = Cluster(history)
    for moment in cluster.catch_up():
        for pod in cluster.just_bound:
            went = cluster.removed.get(pod.node or "")
            if went is None:
                yield KEPT
            elif went + history.late <= moment.began and name_of(pod.uid) not in cluster.troubled:
                yield Breach(moment, f"{pod.uid} was bound to {pod.node}, which does not exist")
        for uid in filter(cluster.pods.__contains__, moment.changed("nodes")):
            if moment.state["nodes"].get(uid, "") != cluster.pods[uid].node:
                yield Breach(moment, f"{uid} was moved or deleted")
        for pod in cluster.overdue(moment):
            if name_of(pod.uid) not in cluster.troubled:
                yield _unbound(moment, pod, cluster)


@rule("SCHED-KEEPS-TRYING", provoked_by=[*_PLACING, "refuse:bind", "api-log", "long-waits"])
def keeps_trying(history: History) -> Checks:
    cluster = Cluster(history)
    for moment in cluster.catch_up():
        for pod in cluster.overdue(moment):
            if name_of(pod.uid) in cluster.troubled:
                yield _unbound(moment, pod, cluster)
        for pod in cluster.just_bound:
            if moment.state.get("binds", {}).get(pod.uid, 0) > 1:
                yield KEPT


@rule("SCHED-NO-HOT-LOOP", needs=["api-log"], provoked_by=[*_PLACING, "refuse:bind"])
def no_hot_loop(history: History) -> Checks:
    return call_rates(history, bind="binds")


@rule("SCHED-GATES", provoked_by=[*_PLACING, "edit_pod", "api-log"], live=True)
def gated_pods_are_left_alone(history: History) -> Checks:
    cluster, newest = Cluster(history), ""
    for moment in cluster.catch_up():
        for uid in moment.changed("nodes", "binds", "conditions"):
            if (pod := cluster.pods.get(uid)) and pod.gated:
                newest = uid
                if pod.node or moment.state.get("binds", {}).get(uid):
                    yield Breach(moment, f"{uid} has a scheduling gate, and got a bind request")
                elif moment.state["conditions"].get(uid) != "SchedulingGated":
                    yield Breach(moment, f"{uid} has a scheduling gate, and lost its condition")
        pod = cluster.pods.get(newest)
        if pod and pod.gated and cluster.has_settled(moment) and pod.cpu <= cluster.most_room():
            yield KEPT


def _contests(history: History) -> list[tuple[Moment, Pod, Pod]]:
    """Each pod of a backlog that got room, and the best that is no larger and then lacks it.

    Elsewhere the order is open: a pod may be backing off, and workers race each other.
    """
    cluster, started, contests = Cluster(history), False, []
    for moment in cluster.catch_up() if (history.given.get("workers") or 1) == 1 else ():
        if cluster.troubled or (started and moment.verb != "advance"):
            break
        started |= moment.verb == "start"
        if started and cluster.just_bound:
            contests += [(moment, winner, loser) for winner, loser in _losers(cluster)]
    return contests


def _losers(cluster: Cluster) -> Iterator[tuple[Pod, Pod]]:
    room = cluster.most_room()
    shut_out = sorted((p for p in cluster.waiting.values() if p.cpu > room), key=lambda p: p.cpu)
    best = list(accumulate(((pod.priority, pod.uid) for pod in shut_out), max))
    for winner in cluster.just_bound:
        if no_larger := bisect_right(shut_out, winner.cpu, key=lambda pod: pod.cpu):
            yield winner, cluster.pods[best[no_larger - 1][1]]


def _overtaken(moment: Moment, winner: Pod, loser: Pod) -> Breach:
    return Breach(moment, f"{winner.uid} took the room of {loser.uid}, which outranks it")


@rule("SCHED-HIGHER-FIRST", provoked_by=[*_PLACING, "start", "priorities"], live=True)
def higher_priority_first(history: History) -> Checks:
    for moment, winner, loser in _contests(history):
        if loser.priority > winner.priority:
            yield _overtaken(moment, winner, loser)
        elif loser.priority < winner.priority and loser.cpu == winner.cpu:
            yield KEPT


@rule("SCHED-URGENCY-INTERNAL", provoked_by=[*_PLACING, "start", "priorities"], live=True)
def submitted_urgency_gains_nothing(history: History) -> Checks:
    for moment, winner, loser in _contests(history):
        if winner.urgency is not None:
            if loser.priority > winner.priority:
                yield _overtaken(moment, winner, loser)
        elif loser.urgency and loser.priority < winner.priority and loser.cpu == winner.cpu:
            yield KEPT


@rule("SCHED-NO-NOMINATION", provoked_by=[*_PLACING, "priorities", "long-waits"])
def waiting_pods_reserve_nothing(history: History) -> Checks:
    """A pod that fits is left waiting behind one of higher priority that does not."""
    cluster, ahead = Cluster(history), None
    for moment in cluster.catch_up():
        if overdue := list(cluster.overdue(moment)):
            room = cluster.most_room()
            too_big = [pod for pod in cluster.waiting.values() if pod.cpu > room]
            best = max(too_big, key=lambda pod: pod.priority, default=None)
            for pod in overdue:
                if best and best.priority > pod.priority:
                    yield _unbound(moment, pod, cluster, f", and {best.uid} cannot use it")
        for pod in cluster.just_bound:
            outranked = ahead and ahead.uid in cluster.waiting and ahead.priority > pod.priority
            if ahead and outranked and ahead.cpu > cluster.most_room() + pod.cpu:
                yield KEPT
        if moment.verb == "advance" and cluster.outages.running:
            ahead = cluster.newest_waiting()
