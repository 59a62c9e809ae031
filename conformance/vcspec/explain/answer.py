"""What the reference model says about one Job manifest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, get_args

from vcspec.errors import suggestion
from vcspec.explain.stray import FieldPath, stray_ttls
from vcspec.explain.times import GO_ZERO_TIME, LAST_TIME, format_span, format_time, parse_time
from vcspec.subjects.collector.verbs import Phase
from vcspec.yamlfile import Plain, line_of, typed
from vcspec_reference.admission.admission import TTL, Admission
from vcspec_reference.clock import SECOND
from vcspec_reference.collector.jobs import FINISHED, Job, NoFinishTime, deadline

API_VERSION = "batch.volcano.sh/v1alpha1"

_FINISH_TIME = ("status", "state", "lastTransitionTime")
_FINISHED_WORDS = f"{', '.join(FINISHED[:-1])} or {FINISHED[-1]}"
_SHAPES: dict[type, str] = {dict: "a mapping", list: "a list", str: "text"}
# Numbers that YAML 1.1, which kubectl reads, and YAML 1.2 do not agree on: 0600 is 384 or 600.
_ADMISSION = Admission(schema=True, policy=False, webhook=True, default_ttl=None, queues=None)
_PHASES = get_args(Phase)
_AMBIGUOUS = re.compile(r"[-+]?(0[0-9]+|0[box][0-9a-fA-F]+|[0-9]+(_[0-9]+)+)")


@dataclass(slots=True)
class Answer:
    namespace: str = "default"
    name: str = "(unnamed)"
    collectable_at: str | None = None
    reason: str = ""
    warnings: list[str] = field(default_factory=list)
    invalid_at: str | None = None  # the file and line of what makes it invalid


class _Invalid(Exception):
    def __init__(self, path: FieldPath, cause: str) -> None:
        super().__init__(cause)
        self.path = path


def answer_for(manifest: dict[str, Any], source: str, now: int) -> Answer:
    answer = Answer()
    try:
        _identify(manifest, answer)
        answer.warnings += stray_ttls(manifest)
        job = _read_job(manifest, _admitted_ttl(manifest, answer))
        due, answer.reason = _fate(job)
        answer.collectable_at = None if due is None else format_time(due)
        answer.warnings += _warnings(job, due, now)
    except _Invalid as invalid:
        line = line_of(manifest, invalid.path, default=0)
        answer.reason = f"invalid: {invalid}"
        answer.invalid_at = f"{source}:{line}" if line else source
    return answer


def _get(manifest: dict[str, Any], path: FieldPath, shape: type) -> Any:
    """The value at `path`, or None if it is left out."""
    if not path:
        return manifest
    *parents, last = path
    parent = _get(manifest, tuple(parents), list if isinstance(last, int) else dict)
    value = parent[last] if isinstance(last, int) else (parent or {}).get(last)
    if value is not None and not isinstance(value, shape):
        raise _Invalid(path, f"{'.'.join(map(str, path))} must be {_SHAPES[shape]}")
    return value


def _identify(manifest: dict[str, Any], answer: Answer) -> None:
    name, prefix, namespace = (
        _get(manifest, ("metadata", key), str) for key in ("name", "generateName", "namespace")
    )
    answer.namespace = str(namespace or answer.namespace)
    answer.name = str(name or prefix or answer.name)
    if not name and not prefix:
        raise _Invalid(("metadata",), "it has neither metadata.name nor metadata.generateName")
    if manifest.get("apiVersion") != API_VERSION:
        raise _Invalid(("apiVersion",), f"the apiVersion of a Volcano Job is {API_VERSION}")


def _admitted_ttl(manifest: dict[str, Any], answer: Answer) -> int | None:
    spec = _get(manifest, ("spec",), dict)
    if spec is None:
        raise _Invalid((), "it has no spec")
    _get(manifest, ("spec", "queue"), str)
    for index in range(len(_get(manifest, ("spec", "tasks"), list) or ())):
        if _get(manifest, ("spec", "tasks", index), dict) is None:
            raise _Invalid(("spec", "tasks", index), f"spec.tasks.{index} is empty")
        _get(manifest, ("spec", "tasks", index, "template", "spec"), dict)
    written = spec.get(TTL)
    if isinstance(written, Plain) and _AMBIGUOUS.fullmatch(written):
        cause = f"YAML readers disagree on the number {written}; write plain decimal digits"
        raise _Invalid(("spec", TTL), f"{TTL}: {cause}")
    review = _ADMISSION.create({"spec": {**spec, TTL: typed(written)}}, strict=False)
    if review.refusals:
        about_ttl = TTL in review.refusals[0]
        quoted = isinstance(written, str) and not isinstance(written, Plain)
        found = f' (found "{written}", in quotes)' if quoted else f" (found {written})"
        causes = [cause + found * (TTL in cause) for cause in review.refusals]
        path = ("spec", TTL if about_ttl else "queue")
        raise _Invalid(path, f"admission would refuse it: {'; '.join(causes)}")
    answer.warnings += [f"strict field validation would refuse it: {w}" for w in review.warnings]
    return review.ttl


def _read_job(manifest: dict[str, Any], ttl: int | None) -> Job:
    written = _get(manifest, _FINISH_TIME, str)
    try:
        finished_at = parse_time(written) if written else None
    except ValueError as error:
        raise _Invalid(_FINISH_TIME, f"lastTransitionTime: {error}") from None
    return Job(
        uid="",
        key="",
        ttl=ttl,
        phase=_get(manifest, ("status", "state", "phase"), str) or "",
        finished_at=None if finished_at == GO_ZERO_TIME else finished_at,
        deleting=bool(_get(manifest, ("metadata", "deletionTimestamp"), str)),
    )


def _fate(job: Job) -> tuple[int | None, str]:
    """The model gives the deadline. This only puts words to it."""
    try:
        due = deadline(job)
    except NoFinishTime:
        return None, f"no finish time: it is {job.phase}, but has no {'.'.join(_FINISH_TIME)}"
    if job.deleting:
        return None, "already being deleted: it waits for a finalizer or for its dependants"
    if job.ttl is None:
        aborted = " (and an Aborted Job would be kept even with one)" * (job.phase == "Aborted")
        return None, f"no TTL: spec.{TTL} is not set, so it is kept for ever{aborted}"
    ttl = format_span(job.ttl * SECOND)
    if due is None and job.phase == "Aborted":
        return None, "Aborted: it can be resumed, so it is not finished, and is kept"
    if due is None:
        phase = job.phase or "no status yet"
        return None, f"unfinished ({phase}): collectable {ttl} after it is {_FINISHED_WORDS}"
    if due > LAST_TIME:
        raise _Invalid(_FINISH_TIME, "its deadline is after the year 9999")
    return due, f"{job.phase} at {format_time(due - job.ttl * SECOND)}, with a TTL of {ttl}"


def _warnings(job: Job, due: int | None, now: int) -> Iterator[str]:
    if job.phase and job.phase not in _PHASES:
        hint = suggestion(job.phase, _PHASES)
        yield f"'{job.phase}' is not a phase of a Volcano Job{hint}"
    if due is None or job.finished_at is None:
        return
    if job.finished_at > now:
        ahead = format_span(job.finished_at - now)
        yield f"clock skew: it finished {ahead} in the future, and the TTL counts from then"
    elif due < now:
        late = format_span(now - due)
        yield f"overdue by {late}: if it still exists, check that gc-controller is running"
