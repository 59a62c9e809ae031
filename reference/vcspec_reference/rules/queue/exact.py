"""Exact requirements as rules, so that a search holds the model to their very words."""

from collections.abc import Iterator

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.outages import name_of
from vcspec_reference.rules.queue.wants import registered_for, wanting
from vcspec_reference.rules.rule import Breach, rule


def _returned(moment: Moment) -> str | None:
    accepted = moment.verb == "fail" and moment.result["outcome"] == "accepted"
    return moment.arguments["pod"] if accepted else None


@rule("QUEUE-EARLY-POP-ERRORS", needs=["pod-details"])
def errors_are_not_popped_early(history: History) -> Iterator[Breach]:
    refused: set[str] = set()  # by a gate, since their last return
    for moment in history:
        pod = moment.result.get("pod", "")
        waited = pod in moment.before["backoff"] and pod not in moment.before["active"]
        if waited and pod not in refused and moment.before["pods"].get(pod, {}).get("errors"):
            yield Breach(moment, f"{pod} was taken from backoffQ after an error")
        refused.discard(_returned(moment) or "")
        refused.update(moment.changed("refusals"))


@rule("QUEUE-EVENT-MATCH", needs=["pod-details"])
def only_a_covering_registration_wakes(history: History) -> Iterator[Breach]:
    unhinted: set[str] = set()
    for moment in history:
        arguments = moment.arguments
        if moment.verb == "add" and not arguments["has_hints"]:
            unhinted.add(arguments["pod"])
        if moment.verb != "event" or arguments["event"] == "*/*":
            continue
        for pod in moment.changed("parked"):
            details = moment.before["pods"].get(pod)
            if details and pod in moment.before["parked"] and pod not in unhinted:
                plugins = wanting(history.given, arguments["event"], arguments["about"] == pod)
                if plugins.isdisjoint([*details["rejectors"], *details["pending"]]):
                    yield Breach(moment, f"{arguments['event']} woke {pod}, and no rejector asked")


@rule("QUEUE-BACKOFF-OFF")
def no_backoff_with_a_maximum_of_zero(history: History) -> Iterator[Breach]:
    for moment in () if history.given["max_backoff"] else history:
        for pod in moment.changed("backoff"):
            if pod in moment.state["backoff"]:
                yield Breach(moment, f"{pod} is in backoffQ")


def _hints_off(history: History) -> bool:
    return not history.given["features"]["SchedulerQueueingHints"]


def _is_move_request(history: History, moment: Moment) -> bool | None:
    """None where only the sweep can have made one, which a history need not show."""
    arguments = moment.arguments
    if moment.verb == "event":
        return registered_for(history.given, arguments["event"])
    if moment.verb == "assigned_pod":
        return registered_for(history.given, f"AssignedPod/{arguments['action']}")
    if moment.verb == "activate":
        waited = {*map(name_of, [*moment.before["parked"], *moment.before["backoff"]])}
        moved = waited - {*map(name_of, moment.state["parked"])}
        return not moved.issuperset(map(name_of, [arguments["pod"], *arguments["also"]]))
    swept = moment.verb == "advance" and (moment.before["parked"] or moment.state["parked"])
    return None if swept else False


@rule("QUEUE-HINTS-OFF-CYCLE")
def a_move_request_keeps_a_pod_from_parking(history: History) -> Iterator[Breach]:
    requested: dict[str, bool | None] = {}  # since the pod's Pop
    for moment in history if _hints_off(history) else ():
        if (request := _is_move_request(history, moment)) is not False:
            requested = {pod: since or request for pod, since in requested.items()}
        pod = _returned(moment)
        rejected = pod and (moment.arguments["rejectors"] or moment.arguments["pending"])
        if pod and rejected and not moment.changed("refusals"):
            parked = pod in moment.state["parked"]
            if parked == requested.get(pod):
                did, came = ("was parked", "a") if parked else ("was not parked", "no")
                yield Breach(
                    moment, f"{pod} {did}, although {came} move request came since its Pop"
                )
        if popped := moment.result.get("pod"):
            requested[popped] = False
        elif moment.state["waiting"] < moment.before["waiting"]:  # it may be one that was held
            requested = dict.fromkeys([*requested, *moment.state["held"]])


@rule("QUEUE-HINTS-OFF-FLIGHT")
def no_flight_shows_with_hints_off(history: History) -> Iterator[Breach]:
    for moment in history if _hints_off(history) else ():
        if moment.state["in_flight"] or moment.state.get("held_events"):
            yield Breach(moment, "a pod is listed as in flight, or an event is held")
