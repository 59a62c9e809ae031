"""What the reference model says about one Job manifest, or about the Jobs of a template."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import get_args

from vcspec.errors import suggestion
from vcspec.explain.fields import FieldPath, Invalid, Manifest, dotted, entries, get, time_at
from vcspec.explain.owners import Owned, Owners, fate, is_made_again, owner_of
from vcspec.explain.stray import stray_ttls
from vcspec.explain.times import GO_ZERO_TIME, LAST_TIME, format_span, format_time
from vcspec.subjects.collector.verbs import Phase
from vcspec.yamlfile import Plain, line_of, typed
from vcspec_reference.admission.admission import MAX_TTL, TTL, Admission
from vcspec_reference.clock import SECOND
from vcspec_reference.collector.jobs import FINISHED, Job, NoFinishTime, deadline

API_VERSION = "batch.volcano.sh/v1alpha1"
UNRENDERED = re.compile(r"<<.*>>")  # stands for a placeholder in another tool's manifest
STUCK_AFTER = 600 * SECOND

_SPEC = ("spec",)
_FINISH_TIME = ("status", "state", "lastTransitionTime")
_FINISHED_WORDS = f"{', '.join(FINISHED[:-1])} or {FINISHED[-1]}"
_PASSING = ("Completing", "Terminating", "Aborting", "Restarting")
_STORED = ("uid", "resourceVersion", "creationTimestamp")  # only an API server writes these
_HOLDERS = {
    "foregroundDeletion": "foregroundDeletion, until its dependants are gone",
    "orphan": "orphan, until its dependants are released",
}
_ADMISSION = Admission(schema=True, policy=False, webhook=True, default_ttl=None, queues=None)
_NO_ADMISSION = Admission(schema=False, policy=False, webhook=False, default_ttl=None, queues=None)
_PHASES = get_args(Phase)
# Numbers that YAML 1.1, which kubectl reads, and YAML 1.2 do not agree on: 0600 is 384 or 600.
_AMBIGUOUS = re.compile(r"[-+]?(0[0-9]+|0[box][0-9a-fA-F]+|[0-9]+(_[0-9]+)+)")


@dataclass(slots=True)
class Answer(Owned):
    collectable_at: str | None = None
    reason: str = ""
    warnings: list[str] = field(default_factory=list)
    invalid_at: str | None = None  # the file and line of what makes it invalid
    lacks_ttl: bool = False
    origin: str = ""  # where it is no Job of its own

    def conclude(self, owners: Owners) -> None:
        """Once all the input has been read."""
        if self.lacks_ttl:
            self.reason += ", so it is kept for ever" * (not self.owner)
            if self.phase == "Aborted":
                self.reason += " (and an Aborted Job would be kept even with one)"
        if self.owner and not self.invalid_at:
            deletes, words = fate(self, self.owner, owners)
            if self.lacks_ttl:
                self.reason += f", {'but' if deletes else 'and'} {words}"
            elif deletes:
                self.reason += f"; apart from that, {words}"
            if not self.lacks_ttl and is_made_again(self, self.owner, owners):
                self.warnings.append(f"once its TTL has deleted it, its {self.owner} runs it again")
        self.reason += f" ({self.origin})" * bool(self.origin)


def answer_for(
    manifest: Manifest,
    source: str,
    now: int,
    spec: FieldPath = _SPEC,
    template_specs: Collection[FieldPath] = (),
) -> Answer:
    """In a template, `spec` is one of `template_specs`, and the rest is not the Job's."""
    answer = Answer()
    try:
        _identify(manifest, answer)
        if not template_specs and manifest.get("apiVersion") != API_VERSION:
            raise Invalid(("apiVersion",), f"the apiVersion of a Volcano Job is {API_VERSION}")
        answer.warnings += stray_ttls(manifest, spec, template_specs)
        own = {} if template_specs else manifest
        stored = any(get(own, ("metadata", key), object) for key in _STORED)
        if UNRENDERED.search(str((get(manifest, spec, dict) or {}).get(TTL))):
            answer.reason = "unknown TTL: it is filled in when the manifest is rendered"
        else:
            _judge(own, _ttl(manifest, spec, stored, answer), spec, now, answer)
    except Invalid as invalid:
        refuse(answer, invalid, manifest, source)
    return answer


def refuse(answer: Answer, invalid: Invalid, manifest: Manifest, source: str) -> None:
    line = line_of(manifest, invalid.path, default=0)
    answer.reason = f"invalid: {invalid}"
    answer.invalid_at = f"{source}:{line}" if line else source


def _identify(manifest: Manifest, answer: Answer) -> None:
    name, prefix, namespace = (
        get(manifest, ("metadata", key), str) for key in ("name", "generateName", "namespace")
    )
    answer.namespace = str(namespace or "")
    answer.name = str(name or prefix or answer.name)
    if not name and not prefix:
        raise Invalid(("metadata",), "it has neither metadata.name nor metadata.generateName")


def _ttl(manifest: Manifest, path: FieldPath, stored: bool, answer: Answer) -> int | None:
    """A Job that is stored is past admission."""
    spec = get(manifest, path, dict)
    if spec is None:
        raise Invalid(path[:-1], f"it has no {dotted(path)}")
    get(manifest, (*path, "queue"), str)
    for task in entries(manifest, (*path, "tasks")):
        if get(manifest, task, dict) is None:
            raise Invalid(task, f"{'.'.join(map(str, task))} is empty")
        get(manifest, (*task, "template", "spec"), dict)
    written = spec.get(TTL)
    if isinstance(written, Plain) and _AMBIGUOUS.fullmatch(written):
        cause = f"YAML readers disagree on the number {written}; write plain decimal digits"
        raise Invalid((*path, TTL), f"{TTL}: {cause}")
    admission = _NO_ADMISSION if stored else _ADMISSION
    review = admission.create({"spec": {**spec, TTL: typed(written)}}, strict=False)
    if review.refusals:
        others = admission.create({"spec": {**spec, TTL: None}}, strict=False).refusals
        quoted = isinstance(written, str) and not isinstance(written, Plain)
        found = f' (found "{written}", in quotes)' if quoted else f" (found {written})"
        causes = "; ".join(cause + found * (cause not in others) for cause in review.refusals)
        where = (*path, "queue" if review.refusals[0] in others else TTL)
        raise Invalid(where, causes if stored else f"admission would refuse it: {causes}")
    answer.warnings += [f"strict field validation would refuse it: {w}" for w in review.warnings]
    return review.ttl


def _judge(own: Manifest, ttl: int | None, spec: FieldPath, now: int, answer: Answer) -> None:
    answer.phase = str(get(own, ("status", "state", "phase"), str) or "")
    deleted_at = time_at(own, ("metadata", "deletionTimestamp"))
    if deleted_at is not None:
        answer.reason = _being_deleted(own, deleted_at, now)
        return
    job = Job("", "", ttl, answer.phase, time_at(own, _FINISH_TIME))
    due, answer.reason = _fate(job, spec)
    answer.collectable_at = None if due is None else format_time(due)
    answer.warnings += _warnings(job, due, now, _has_succeeded(own))
    if owner := owner_of(own):
        answer.owner, answer.created = owner, time_at(own, ("metadata", "creationTimestamp"))
    answer.lacks_ttl = ttl is None


def _being_deleted(manifest: Manifest, since: int, now: int) -> str:
    names = [get(manifest, path, str) for path in entries(manifest, ("metadata", "finalizers"))]
    holders = [f"the finalizer {_HOLDERS.get(name, name)}" for name in names if name]
    held = f"held by {' and by '.join(holders)}" if holders else "no finalizer holds it"
    span = f" for {format_span(now - since)}" * (since < now)
    return f"already being deleted{span}, since {format_time(since)}: {held}"


def _fate(job: Job, spec: FieldPath) -> tuple[int | None, str]:
    """The model gives the deadline. This only puts words to it."""
    if job.ttl is not None and not -MAX_TTL - 1 <= job.ttl <= MAX_TTL:
        return None, "unreadable TTL: it is beyond 32 bits, so the collector cannot list any Job"
    try:
        due = deadline(job)
    except NoFinishTime:
        return None, f"no finish time: it is {job.phase}, but has no {'.'.join(_FINISH_TIME)}"
    if job.ttl is None:
        return None, f"no TTL: {dotted(spec)}.{TTL} is not set"
    ttl = "-" * (job.ttl < 0) + format_span(abs(job.ttl) * SECOND)
    if due is None and job.phase == "Aborted":
        return None, "Aborted: it can be resumed, so it is not finished, and is kept"
    if due is None:
        phase = job.phase or "no status yet"
        return None, f"unfinished ({phase}): collectable {ttl} after it is {_FINISHED_WORDS}"
    if not GO_ZERO_TIME <= due <= LAST_TIME:
        raise Invalid(_FINISH_TIME, "its deadline is before the year 1 or after the year 9999")
    return due, f"{job.phase} at {format_time(due - job.ttl * SECOND)}, with a TTL of {ttl}"


def _has_succeeded(job: Manifest) -> bool:
    tasks = entries(job, ("spec", "tasks"))
    replicas = [typed(get(job, (*task, "replicas"), object)) for task in tasks]
    pods = sum(count for count in replicas if isinstance(count, int))
    return pods > 0 and typed(get(job, ("status", "succeeded"), object)) == pods


def _warnings(job: Job, due: int | None, now: int, succeeded: bool) -> Iterator[str]:
    if job.phase and job.phase not in _PHASES:
        hint = suggestion(job.phase, _PHASES)
        yield f"'{job.phase}' is not a phase of a Volcano Job{hint}"
    if job.finished_at is None:
        return
    overlooked = succeeded and job.phase == "Pending"
    if (overlooked or job.phase in _PASSING) and now - job.finished_at > STUCK_AFTER:
        span = format_span(now - job.finished_at)
        hint = "all its pods have succeeded (volcano#2160)" if overlooked else "check its pods"
        yield f"stuck: it has been {job.phase} for {span}, and no TTL counts; {hint}"
    elif due is not None and job.finished_at > now:
        ahead = format_span(job.finished_at - now)
        yield f"clock skew: it finished {ahead} in the future, and the TTL counts from then"
    elif due is not None and due < now:
        late = format_span(now - due)
        yield f"overdue by {late}: if it still exists, check that gc-controller is running"
