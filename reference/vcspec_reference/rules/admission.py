"""The guarantees of admission. A layer answers for one only where the case has it in force.

A Job may be refused for reasons that are not specified, so a refusal is a breach only where a like
Job was accepted, or was stored already.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.rule import Breach, rule

_TTL = "ttlSecondsAfterFinished"
_DEFAULT_TTL = 600
Spec = Mapping[str, Any]


def _in_force(history: History, *layers: str) -> bool:
    return any(history.given["admission"][layer] for layer in layers)


def _accepted(history: History, *verbs: str) -> Iterator[tuple[Moment, Spec]]:
    for moment in history:
        if moment.verb in verbs and moment.result["outcome"] == "accepted":
            yield moment, moment.arguments["job"]["spec"]


def _whole(ttl: Any) -> bool:
    return type(ttl) in (int, float) and ttl % 1 == 0


def _valid(ttl: Any) -> bool:
    return ttl is None or (_whole(ttl) and 0 <= ttl < 2**31)


def _refused_for_a_valid_ttl(history: History) -> Iterator[tuple[Moment, Any]]:
    """Each Job that differs only in its TTL from one that was accepted, with the same queues."""
    accepted: set[str] = set()
    for moment in history:
        if moment.verb == "add_queue":
            accepted.clear()
        elif moment.verb == "admit_job":
            job = moment.arguments["job"]
            spec = {key: value for key, value in job["spec"].items() if key != _TTL}
            rest = repr(({**job, "spec": spec}, moment.arguments["strict"]))
            if moment.result["outcome"] == "accepted":
                accepted.add(rest)
            elif rest in accepted and _valid(ttl := job["spec"].get(_TTL)):
                yield moment, ttl


@rule("ADMIT-TTL-INTEGER", provoked_by=["admit_job"])
def only_whole_numbers_pass(history: History) -> Iterator[Breach]:
    for moment, spec in _accepted(history, "admit_job", "admit_edit"):
        ttl = spec.get(_TTL)
        if ttl is not None and not _whole(ttl) and _in_force(history, "crd", "webhook"):
            yield Breach(moment, f"a TTL of {ttl!r} was accepted")


@rule("ADMIT-TTL-INTEGER", provoked_by=["admit_job"])
def whole_numbers_pass(history: History) -> Iterator[Breach]:
    for moment, ttl in _refused_for_a_valid_ttl(history):
        if ttl:
            yield Breach(moment, f"a TTL of {ttl!r} was refused")


@rule("ADMIT-TTL-MINIMUM", provoked_by=["admit_job"])
def nothing_below_zero_passes(history: History) -> Iterator[Breach]:
    for moment, spec in _accepted(history, "admit_job", "admit_edit"):
        ttl = spec.get(_TTL)
        if _whole(ttl) and spec[_TTL] < 0 and _in_force(history, "crd", "policy"):
            yield Breach(moment, f"a TTL of {ttl} was accepted")


@rule("ADMIT-TTL-MINIMUM", provoked_by=["admit_job"])
def zero_passes(history: History) -> Iterator[Breach]:
    for moment, ttl in _refused_for_a_valid_ttl(history):
        if ttl == 0:
            yield Breach(moment, "a TTL of 0 was refused")


@rule("ADMIT-DEFAULT-TTL", provoked_by=["admit_job"])
def only_a_missing_ttl_is_filled_in(history: History) -> Iterator[Breach]:
    default = history.given["admission"]["default_ttl"]
    for moment, spec in _accepted(history, "admit_job"):
        ttl = spec.get(_TTL)
        if "ttl" in moment.result and _valid(ttl) and (ttl is not None or default is not None):
            wanted = _DEFAULT_TTL if ttl is None and default else ttl
            if (stored := moment.result["ttl"]) != wanted:
                yield Breach(moment, f"a TTL of {ttl} would be stored as {stored}")


@rule("ADMIT-EDITABLE", provoked_by=["admit_edit"])
def jobs_can_grow_and_change_priority(history: History) -> Iterator[Breach]:
    """Other allowed edits can make a Job invalid, as when it needs more pods than it has."""
    for moment in history:
        if moment.verb == "admit_edit" and moment.result["outcome"] == "refused":
            old, new = moment.arguments["old"]["spec"], moment.arguments["job"]["spec"]
            if old != new and _valid(old.get(_TTL)) and _only_grows(old, new):
                yield Breach(moment, "more replicas or another priority class were refused")


def _only_grows(old: Spec, new: Spec) -> bool:
    tasks, others = old.get("tasks"), new.get("tasks")
    if not isinstance(tasks, list) or not isinstance(others, list) or len(tasks) != len(others):
        return False
    free = dict.fromkeys(("tasks", "priorityClassName"))
    return (
        {**old, **free} == {**new, **free}
        and isinstance(new.get("priorityClassName", ""), str)
        and all(
            task == other or _has_more(task, other)
            for task, other in zip(tasks, others, strict=True)
        )
    )


def _has_more(task: Any, other: Any) -> bool:
    if not isinstance(task, dict) or not isinstance(other, dict):
        return False
    before, after = task.get("replicas"), other.get("replicas")
    more = type(before) is int and type(after) is int and before < after < 2**31
    return more and {**task, "replicas": after} == other


@rule("ADMIT-QUEUE", provoked_by=["admit_job"])
def only_open_leaves_take_jobs(history: History) -> Iterator[Breach]:
    states, parents = {"root": "Open", "default": "Open"}, {"root"}
    for moment in history if _in_force(history, "webhook") else ():
        arguments = moment.arguments
        if moment.verb == "add_queue":
            states[arguments["queue"]] = arguments["state"]
            parents.add(arguments["parent"])
        elif moment.verb == "admit_job" and moment.result["outcome"] == "accepted":
            queue = str(arguments["job"]["spec"].get("queue") or "default")
            if states.get(queue) != "Open" or queue in parents:
                yield Breach(moment, f"a Job was accepted for {queue}, which is not an open leaf")
