"""The guarantees of admission. A layer answers for one only where the case has it in force.

A Job may be refused for reasons that are not specified, so a refusal is a breach only where a like
Job was accepted, or was stored already.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from vcspec_reference.rules.history import History, Moment
from vcspec_reference.rules.rule import KEPT, Breach, Checks, rule

_TTL = "ttlSecondsAfterFinished"
_DEFAULT_TTL = 600
Spec = Mapping[str, Any]


class Admission(NamedTuple):
    moment: Moment
    ttl: Any
    accepted: bool
    twins: list[Moment]  # accepted new Jobs that differ only in their TTL, with the same queues
    follows_twin: bool


def _in_force(history: History, *layers: str) -> bool:
    return any(history.given["admission"][layer] for layer in layers)


def _whole(ttl: Any) -> bool:
    return type(ttl) in (int, float) and ttl % 1 == 0


def _valid(ttl: Any) -> bool:
    return ttl is None or (_whole(ttl) and 0 <= ttl < 2**31)


def _admissions(history: History) -> list[Admission]:
    found: list[Admission] = []
    twins: dict[str, list[Moment]] = defaultdict(list)
    for moment in history:
        if moment.verb == "add_queue":
            twins.clear()
        elif moment.verb in ("admit_job", "admit_edit"):
            job, accepted = moment.arguments["job"], moment.result["outcome"] == "accepted"
            spec = {key: value for key, value in job["spec"].items() if key != _TTL}
            rest = repr(({**job, "spec": spec}, moment.arguments.get("strict")))
            passed = twins[rest] if moment.verb == "admit_job" else []
            found.append(Admission(moment, job["spec"].get(_TTL), accepted, passed, bool(passed)))
            passed += [moment] * accepted
    return found


@rule("ADMIT-TTL-INTEGER", provoked_by=["admit_job"], live=True)
def only_whole_numbers_pass(history: History) -> Checks:
    for moment, ttl, accepted, twins, follows_twin in _admissions(history):
        if ttl is not None and not _whole(ttl) and _in_force(history, "crd", "webhook"):
            if accepted:
                yield Breach(moment, f"a TTL of {ttl!r} was accepted")
            elif twins:
                yield KEPT
        elif ttl and _valid(ttl) and follows_twin and not accepted:
            yield Breach(moment, f"a TTL of {ttl!r} was refused")


@rule("ADMIT-TTL-MINIMUM", provoked_by=["admit_job"], live=True)
def zero_is_the_least_that_passes(history: History) -> Checks:
    enforced = _in_force(history, "crd", "policy")
    for moment, ttl, accepted, twins, follows_twin in _admissions(history):
        if _whole(ttl) and ttl < 0 and enforced:
            if accepted:
                yield Breach(moment, f"a TTL of {ttl} was accepted")
            elif twins:
                yield KEPT
        elif _whole(ttl) and ttl == 0 and follows_twin:
            yield KEPT if accepted else Breach(moment, "a TTL of 0 was refused")


@rule("ADMIT-DEFAULT-TTL", provoked_by=["admit_job"], live=True)
def only_a_missing_ttl_is_filled_in(history: History) -> Checks:
    default = history.given["admission"]["default_ttl"]
    for moment, ttl, accepted, _, _ in _admissions(history):
        shown = moment.verb == "admit_job" and accepted and "ttl" in moment.result
        if shown and _valid(ttl) and (ttl is not None or default is not None):
            wanted = _DEFAULT_TTL if ttl is None and default else ttl
            if (stored := moment.result["ttl"]) != wanted:
                yield Breach(moment, f"a TTL of {ttl} would be stored as {stored}")
            elif not ttl:  # only these can be taken for unset
                yield KEPT


@rule("ADMIT-EDITABLE", provoked_by=["admit_edit"], live=True)
def jobs_can_grow_and_change_priority(history: History) -> Checks:
    """Other allowed edits can make a Job invalid, as when it needs more pods than it has."""
    for moment in history:
        if moment.verb == "admit_edit":
            old, new = moment.arguments["old"]["spec"], moment.arguments["job"]["spec"]
            if old != new and _valid(old.get(_TTL)) and _only_grows(old, new):
                why = "more replicas or another priority class were refused"
                yield Breach(moment, why) if moment.result["outcome"] == "refused" else KEPT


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


@rule("ADMIT-QUEUE", provoked_by=["admit_job", "add_queue", "with:webhook"], live=True)
def only_open_leaves_take_jobs(history: History) -> Checks:
    states, parents = {"root": "Open", "default": "Open"}, {"root"}
    for moment in history if _in_force(history, "webhook") else ():
        arguments = moment.arguments
        if moment.verb == "add_queue":
            states[arguments["queue"]] = arguments["state"]
            parents.add(arguments["parent"])
        elif moment.verb == "admit_job":
            spec = arguments["job"]["spec"]
            queue = str(spec.get("queue") or "default")
            if states.get(queue) == "Open" and queue not in parents:
                continue
            if moment.result["outcome"] == "accepted":
                yield Breach(moment, f"a Job was accepted for {queue}, which is not an open leaf")
            elif _valid(spec.get(_TTL)) and not arguments["strict"]:  # or that may be the reason
                yield KEPT
