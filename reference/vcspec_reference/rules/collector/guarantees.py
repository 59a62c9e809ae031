"""The guarantees of any TTL collector. The general come first, and then their special forms."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace

from vcspec_reference.rules.collector.ledger import FINAL_PHASES, Entry, Finding, Ledger
from vcspec_reference.rules.history import History, shared
from vcspec_reference.rules.outages import floods
from vcspec_reference.rules.rule import Breach, rule

_FINISH = ("create_job", "set_phase")
_REFUSALS = ("refuse:get", "refuse:delete")


@shared
def _findings(history: History) -> list[Finding]:
    """Each with its Job as it was then."""
    return [replace(found, job=copy(found.job)) for found in Ledger(history).catch_up()]


def _why(found: Finding) -> str:
    job, now = found.job, found.moment.time
    if job.deadline is None:
        lack = "had no TTL" if job.ttl is None else "had no finish time"
        reason = lack if job.phase in FINAL_PHASES else f"was {job.phase}"
        return f"{job.uid} was deleted although it {reason}"
    if found.deleted:
        return f"{job.uid} was deleted at least {job.deadline - now} ms before its deadline"
    kept = f"{job.uid} is still there {now - max(job.deadline, job.written)} ms after it expired"
    return f"{kept}: a call about it failed, and no retry removed it" if found.failing else kept


def _early(history: History, where: Callable[[Finding], bool]) -> Iterator[Breach]:
    return (Breach(f.moment, _why(f)) for f in _findings(history) if f.early and where(f))


def _overdue(history: History) -> Iterator[Finding]:
    """A collector that floods the API server may be cut off, so it is not blamed for the rest."""
    overdue = [found for found in _findings(history) if not found.deleted]
    flood = no_hot_loop(history).breach if overdue else None
    return (found for found in overdue if not flood or found.moment.index < flood.moment.index)


def _late(history: History, where: Callable[[Finding], bool]) -> Iterator[Breach]:
    return (Breach(f.moment, _why(f)) for f in _overdue(history) if where(f))


def _off_its_deadline(history: History, where: Callable[[Entry], bool]) -> list[Breach]:
    early = _early(history, lambda f: f.job.deadline is not None and where(f.job) and not f.frozen)
    late = _late(history, lambda f: where(f.job) and not f.failing)
    return sorted([*early, *late], key=lambda breach: breach.moment.index)


@rule("TTL-NEVER-EARLY", provoked_by=_FINISH)
def never_early(history: History) -> Iterator[Breach]:
    return _early(history, lambda found: found.job.deadline is not None)


@rule("TTL-UNSET", provoked_by=_FINISH)
def kept_without_a_ttl(history: History) -> Iterator[Breach]:
    return _early(history, lambda found: found.job.ttl is None)


@rule("TTL-UNFINISHED", provoked_by=[*_FINISH, "unfinished-phases", "volcano-phases"])
def kept_until_finished(history: History) -> Iterator[Breach]:
    return _early(history, lambda found: found.job.phase not in FINAL_PHASES)


@rule("TTL-NO-FINISH-TIME", provoked_by=[*_FINISH, "no-finish-time"])
def kept_without_a_finish_time(history: History) -> Iterator[Breach]:
    return _early(history, lambda f: f.job.phase in FINAL_PHASES and f.job.finished is None)


@rule("TTL-IN-TIME", provoked_by=_FINISH)
def deleted_in_time(history: History) -> Iterator[Breach]:
    return _late(history, lambda found: not found.failing)


@rule("TTL-KEEPS-TRYING", provoked_by=[*_REFUSALS, "long-waits"])
def keeps_trying(history: History) -> Iterator[Breach]:
    return _late(history, lambda found: found.failing)


@rule("TTL-NO-HOT-LOOP", needs=["api-log"], provoked_by=_REFUSALS)
def no_hot_loop(history: History) -> Iterator[Breach]:
    return floods(history, "reads", "deletes")


@rule("TTL-SUCCESSOR", needs=["api-log"], provoked_by=_FINISH)
def deletes_have_a_precondition(history: History) -> Iterator[Breach]:
    """The race that it closes is too narrow to wait for, so the request itself is judged."""
    for moment in history:
        for name in moment.changed("last_delete"):
            sent = moment.state["last_delete"].get(name)
            if sent and not sent["uid"] and not sent.get("resource_version"):
                yield Breach(moment, f"the delete of {name} would hit any Job of that name")


@rule("TTL-SUCCESSOR", provoked_by=_FINISH)
def successors_are_spared(history: History) -> Iterator[Breach]:
    """Only a stale cache or a stalled delete can have been meant for the Job before."""
    return _early(history, lambda f: f.job.successor and (f.frozen or f.moment.verb == "mend"))


@rule("TTL-STALE-CACHE", provoked_by=["freeze_cache", "set_ttl", "status-rewrites"])
def cache_is_not_trusted(history: History) -> Iterator[Breach]:
    return _early(history, lambda found: found.frozen)


@rule("TTL-SURVIVES-RESTART", provoked_by=["stop", "start"])
def survives_a_restart(history: History) -> Iterator[Breach]:
    return _late(history, lambda found: found.restarted and not found.failing)


@rule("TTL-SWITCHED-OFF", provoked_by=["stop", "start"])
def idle_while_switched_off(history: History) -> Iterator[Breach]:
    for found in _findings(history):
        if found.deleted and not found.running:
            yield Breach(found.moment, f"{found.job.uid} was deleted while the collector was off")


@rule("TTL-EDIT", provoked_by=["set_ttl", "touch_job", "status-rewrites"])
def edits_take_effect(history: History) -> list[Breach]:
    return _off_its_deadline(history, lambda job: job.edited)


@rule("TTL-SKEW", provoked_by=_FINISH)
def counts_from_the_recorded_time(history: History) -> list[Breach]:
    return _off_its_deadline(history, lambda job: job.skewed)


@rule("TTL-FINISHED", provoked_by=[*_FINISH, "volcano-phases"])
def final_phases_are_alike(history: History) -> Iterator[Breach]:
    """A Job is overdue, although one that differed only in its phase was collected."""
    collected: dict[tuple[int | None, int | None], Entry] = {}
    for found in _findings(history):
        job, times = found.job, (found.job.ttl, found.job.deadline)
        if found.deleted:
            collected[times] = job
        elif (twin := collected.get(times)) and twin.phase != job.phase and not found.failing:
            yield Breach(found.moment, f"{job.uid} ({job.phase}) stays, unlike {twin.uid}")


@rule("TTL-FINALIZER", provoked_by=["remove_finalizer"])
def finalizers_hold(history: History) -> Iterator[Breach]:
    held: set[str] = set()
    for moment in history:
        arguments, objects = moment.arguments, moment.state["objects"]
        if arguments.get("finalizer"):
            held.add(arguments.get("name") or arguments["job"])
        elif moment.verb == "remove_finalizer":
            held.discard(arguments["name"])
        if moment.verb not in ("create_job", "run_job"):  # these remove an older Job by force
            for name in moment.changed("objects"):
                if name in held and name not in objects:
                    yield Breach(moment, f"{name} is gone although it has a finalizer")


@rule("TTL-DEPENDANTS", provoked_by=["add_dependant"])
def dependants_share_their_jobs_fate(history: History) -> Iterator[Breach]:
    owners: dict[str, str] = {}
    for moment in history:
        objects = moment.state["objects"]
        if moment.verb == "add_dependant":
            owners[moment.arguments["name"]] = moment.arguments["job"]
        for name in moment.changed("objects"):
            if objects.get(name) != "kept" and objects.get(owners.get(name)) == "kept":
                yield Breach(moment, f"{name} was deleted, and its Job {owners[name]} was not")
        for name in moment.changed("last_delete"):
            if moment.state["last_delete"].get(name, {}).get("propagation") == "Orphan":
                yield Breach(moment, f"the delete of {name} asks to orphan its dependants")
    for name, job in owners.items() if history.closed else ():
        if job not in history.state["objects"] and history.state["objects"].get(name) == "kept":
            yield Breach(history[-1], f"{name} has outlived its Job {job}")
