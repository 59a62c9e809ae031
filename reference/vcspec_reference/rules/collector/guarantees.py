"""The guarantees of any TTL collector. The general come first, and then their special forms."""

from collections.abc import Iterator

from vcspec_reference.clock import SECOND
from vcspec_reference.rules.collector.jobs import COUNTED, Condition, Deletion, Job, Jobs, Overdue
from vcspec_reference.rules.history import History
from vcspec_reference.rules.outages import call_rates
from vcspec_reference.rules.rule import KEPT, Breach, Checks, rule

_FINISH = ("create_job", "set_phase")
_REFUSALS = ("refuse:get", "refuse:delete")


def _early(history: History) -> Iterator[Deletion]:
    return (gone for gone in history.read(Jobs).deletions if gone.early)


def _prompt(history: History) -> Iterator[Deletion]:
    return (gone for gone in history.read(Jobs).deletions if gone.prompt)


def _overdue(history: History) -> list[Overdue]:
    """A collector that floods the API server may be cut off, so it is not blamed for the rest."""
    overdue = history.read(Jobs).overdue
    flood = no_hot_loop(history).breach if overdue else None
    return [late for late in overdue if not flood or late.moment.index < flood.moment.index]


def _deleted(gone: Deletion) -> Breach:
    job = gone.job
    if job.deadline is not None:
        by = job.deadline - gone.moment.time
        return Breach(gone.moment, f"{job.uid} was deleted at least {by} ms before its deadline")
    lack = "had no TTL" if job.ttl is None else "had no finish time"
    reason = lack if job.final else f"was {job.phase}"
    return Breach(gone.moment, f"{job.uid} was deleted although it {reason}")


def _still_there(late: Overdue) -> Breach:
    expired = max(late.job.deadline or 0, late.job.written)
    why = f"{late.job.uid} is still there {late.moment.time - expired} ms after it expired"
    retry = ": a call about it failed, and no retry removed it"
    return Breach(late.moment, why + retry * late.failing)


def _off_deadline(history: History) -> Iterator[tuple[Job, Breach]]:
    """The Jobs that went early or late, with neither a stale cache nor a failed call to blame."""
    for gone in _early(history):
        if gone.job.deadline is not None and not gone.frozen:
            yield gone.job, _deleted(gone)
    yield from ((late.job, _still_there(late)) for late in _overdue(history) if not late.failing)


def _outlived_its_past(history: History, condition: Condition) -> Iterator[tuple[Job, Job]]:
    """Each Job that was kept beyond the deadline of what had its name before, and that too."""
    for job in history.read(Jobs).versions:
        if (old := job.known_as) and job.outlived(old.deadline, condition):
            yield job, old


@rule("TTL-NEVER-EARLY", provoked_by=_FINISH, live=True)
def never_early(history: History) -> Checks:
    yield from (_deleted(gone) for gone in _early(history) if gone.job.deadline is not None)
    for job in history.read(Jobs).versions:
        if job.deadline is not None and job.outlived(job.written):
            yield KEPT


@rule("TTL-UNSET", provoked_by=_FINISH, live=True)
def kept_without_a_ttl(history: History) -> Checks:
    yield from (_deleted(gone) for gone in _early(history) if gone.job.ttl is None)
    for job in history.read(Jobs).versions:
        if job.ttl is None and job.final and job.outlived(job.finished):
            yield KEPT


@rule("TTL-UNFINISHED", provoked_by=[*_FINISH, "unfinished-phases", "volcano-phases"], live=True)
def kept_until_finished(history: History) -> Checks:
    yield from (_deleted(gone) for gone in _early(history) if not gone.job.final)
    for job in history.read(Jobs).versions:
        if not job.final and job.outlived(job.ttl_ends):
            yield KEPT


@rule("TTL-NO-FINISH-TIME", provoked_by=[*_FINISH, "no-finish-time"], live=True)
def kept_without_a_finish_time(history: History) -> Checks:
    for gone in _early(history):
        if gone.job.final and gone.job.finished is None:
            yield _deleted(gone)
    for job in history.read(Jobs).versions:
        if job.final and job.finished is None and job.ttl is not None and job.outlived(0):
            yield KEPT


@rule("TTL-IN-TIME", provoked_by=_FINISH)
def deleted_in_time(history: History) -> Checks:
    yield from (_still_there(late) for late in _overdue(history) if not late.failing)
    yield from (KEPT for gone in _prompt(history) if not gone.job.refused)


@rule("TTL-KEEPS-TRYING", provoked_by=[*_FINISH, *_REFUSALS, "long-waits"])
def keeps_trying(history: History) -> Checks:
    yield from (_still_there(late) for late in _overdue(history) if late.failing)
    yield from (KEPT for gone in _prompt(history) if gone.job.refused and not gone.restarted)


@rule("TTL-NO-HOT-LOOP", needs=["api-log"], provoked_by=[*_FINISH, *_REFUSALS], live=True)
def no_hot_loop(history: History) -> Checks:
    return call_rates(history, **COUNTED)


@rule("TTL-SUCCESSOR", needs=["api-log"], provoked_by=_FINISH, live=True)
def deletes_have_a_precondition(history: History) -> Checks:
    """The race that it closes is too narrow to wait for, so the request itself is judged."""
    for moment in history:
        for name in moment.changed("last_delete"):
            if sent := moment.state["last_delete"].get(name):
                why = f"the delete of {name} would hit any Job of that name"
                yield KEPT if sent["uid"] or sent.get("resource_version") else Breach(moment, why)


@rule("TTL-SUCCESSOR", provoked_by=[*_FINISH, "freeze_cache"], live=True)
def successors_are_spared(history: History) -> Checks:
    """Only a stale cache or a stalled delete can have been meant for the Job before."""
    for gone in _early(history):
        if gone.job.successor and (gone.frozen or gone.moment.verb == "mend"):
            yield _deleted(gone)
    yield from (KEPT for job, old in _outlived_its_past(history, "frozen") if job.uid != old.uid)


@rule(
    "TTL-STALE-CACHE",
    provoked_by=[*_FINISH, "freeze_cache", "set_ttl", "status-rewrites"],
    live=True,
)
def cache_is_not_trusted(history: History) -> Checks:
    yield from (_deleted(gone) for gone in _early(history) if gone.frozen)
    yield from (KEPT for job, old in _outlived_its_past(history, "frozen") if job.uid == old.uid)


@rule("TTL-SURVIVES-RESTART", provoked_by=[*_FINISH, "stop", "start"])
def survives_a_restart(history: History) -> Checks:
    yield from (_still_there(o) for o in _overdue(history) if o.restarted and not o.failing)
    yield from (KEPT for gone in _prompt(history) if gone.restarted)


@rule("TTL-SWITCHED-OFF", provoked_by=[*_FINISH, "stop", "start"])
def idle_while_switched_off(history: History) -> Checks:
    for gone in history.read(Jobs).deletions:
        if not gone.running:
            yield Breach(gone.moment, f"{gone.job.uid} was deleted while the collector was off")
    for job in history.read(Jobs).versions:
        if job.outlived(job.deadline, "off"):
            yield KEPT


@rule("TTL-EDIT", provoked_by=[*_FINISH, "set_ttl", "touch_job", "status-rewrites"])
def edits_take_effect(history: History) -> Checks:
    yield from (breach for job, breach in _off_deadline(history) if job.edited)
    yield from (KEPT for job, old in _outlived_its_past(history, "free") if job.uid == old.uid)


@rule("TTL-SKEW", provoked_by=_FINISH)
def counts_from_the_recorded_time(history: History) -> Checks:
    """The mistake is to count from when the finish was heard of."""
    yield from (breach for job, breach in _off_deadline(history) if job.skewed)
    for gone in _prompt(history):
        if gone.job.skewed and gone.moment.time < gone.job.written + (gone.job.ttl or 0) * SECOND:
            yield KEPT


@rule("TTL-FINISHED", provoked_by=[*_FINISH, "volcano-phases"])
def final_phases_are_alike(history: History) -> Checks:
    """A Job is overdue, although one that differed only in its phase was collected."""
    jobs, collected = history.read(Jobs), dict[tuple[int | None, int | None], Job]()
    events: list[Deletion | Overdue] = [*jobs.deletions, *jobs.overdue]
    for event in sorted(events, key=lambda event: event.moment.index):
        job, times = event.job, (event.job.ttl, event.job.deadline)
        if isinstance(event, Deletion):
            collected[times] = job
        elif (twin := collected.get(times)) and twin.phase != job.phase and not event.failing:
            yield Breach(event.moment, f"{job.uid} ({job.phase}) stays, unlike {twin.uid}")
    rarest = "Terminated" if "volcano-phases" in history.offers else "Failed"
    yield from (KEPT for gone in _prompt(history) if gone.job.phase == rarest)


@rule("TTL-FINALIZER", provoked_by=[*_FINISH, "remove_finalizer"])
def finalizers_hold(history: History) -> Checks:
    held: set[str] = set()
    for moment in history:
        arguments, objects = moment.arguments, moment.state["objects"]
        if arguments.get("finalizer"):
            held.add(arguments.get("name") or arguments["job"])
        elif moment.verb == "remove_finalizer":
            held.discard(arguments["name"])
        if moment.verb not in ("create_job", "run_job"):  # these remove an older Job by force
            for name in filter(held.__contains__, moment.changed("objects")):
                if name not in objects:
                    yield Breach(moment, f"{name} is gone although it has a finalizer")
                elif objects[name] == "terminating" and moment.verb != "delete_job":
                    yield KEPT


@rule("TTL-DEPENDANTS", provoked_by=[*_FINISH, "add_dependant"])
def dependants_share_their_jobs_fate(history: History) -> Checks:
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
    objects = history.state["objects"] if owners else {}
    collected = {gone.job.uid for gone in history.read(Jobs).deletions}
    for name, job in owners.items():
        if objects.get(name) != "kept" and job in collected:
            yield KEPT
        elif history.closed and objects.get(name) == "kept" and job not in objects:
            yield Breach(history[-1], f"{name} has outlived its Job {job}")
