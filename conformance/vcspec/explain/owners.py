"""What a Job's owner does to it, whatever its TTL: the rules of Volcano's CronJob and JobFlow."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from vcspec.explain.fields import Invalid, Manifest, entries, get, group_and_kind
from vcspec.yamlfile import typed

CRON_JOB = ("batch.volcano.sh", "CronJob")
JOB_FLOW = ("flow.volcano.sh", "JobFlow")

_HISTORY = {"Completed": ("successfulJobsHistoryLimit", 3), "Failed": ("failedJobsHistoryLimit", 1)}
_FLOW_LABEL = "volcano.sh/createdByJobFlow"  # NAMESPACE.NAME, by which a JobFlow finds its Jobs


@dataclass(frozen=True, slots=True)
class Owner:
    group_and_kind: tuple[str, str]
    name: str
    uid: str | None = None

    def __str__(self) -> str:
        return f"{self.group_and_kind[1]} {self.name}"


@dataclass(slots=True)
class Owned:
    """As much of a Job as its owner goes by."""

    namespace: str = ""  # empty until the manifest around it has been seen
    name: str = "(unnamed)"
    owner: Owner | None = None
    phase: str = ""
    created: int | None = None
    newer: int = 0  # its owner's Jobs in the same phase


@dataclass(frozen=True)
class Settings:
    uid: str | None
    limits: dict[str, int]  # by phase
    replaces: bool  # a run that is still going when the next is due
    deletes: bool  # on success
    phase: str | None


Owners = dict[tuple[tuple[str, str], str, str], Settings]  # by group and kind, namespace and name


def owner_of(job: Manifest) -> Owner | None:
    """Its controller, or else any owner. A CronJob minds only the Jobs that it controls."""
    owners = []
    for path in entries(job, ("metadata", "ownerReferences")):
        if reference := get(job, path, dict):
            name, uid = (get(job, (*path, key), str) for key in ("name", "uid"))
            controls = typed(reference.get("controller")) is True
            group, kind = group_and_kind(reference)
            passive = (group, kind) == CRON_JOB and not controls
            owners.append((controls, Owner(("" if passive else group, kind), str(name), uid)))
    if not owners and (label := get(job, ("metadata", "labels", _FLOW_LABEL), str)):
        return Owner(JOB_FLOW, label.partition(".")[2])
    return max(owners, key=lambda pair: pair[0])[1] if owners else None


def settings_of(owner: Manifest) -> Settings:
    spec, limits = get(owner, ("spec",), dict) or {}, {}
    for phase, (key, default) in _HISTORY.items():
        limits[phase] = limit = default if spec.get(key) is None else typed(spec[key])
        if type(limit) is not int or limit < 0:
            raise Invalid(("spec", key), f"{key} must be an integer of at least 0")
    return Settings(
        get(owner, ("metadata", "uid"), str),
        limits,
        replaces=spec.get("concurrencyPolicy") == "Replace" and not typed(spec.get("suspend")),
        deletes=spec.get("jobRetainPolicy") == "delete",
        phase=get(owner, ("status", "state", "phase"), str),
    )


def rank(jobs: Iterable[Owned]) -> None:
    """A CronJob goes by creation, not by finishing, and takes a Job with no time for new."""
    seen = defaultdict[object, set[object]](set)  # the input may have a Job twice
    for job in sorted(jobs, key=lambda j: (j.created is None, j.created, j.name), reverse=True):
        peers = seen[job.owner, job.namespace, job.phase]
        peers.add((job.name, job.created))
        job.newer = len(peers) - 1


def fate(job: Owned, owner: Owner, owners: Owners) -> tuple[bool, str]:
    """Whether the owner may delete it by a rule of its own, and the words for that."""
    its, settings = f"its {owner}", owners.get((owner.group_and_kind, job.namespace, owner.name))
    if settings and settings.uid and owner.uid and settings.uid != owner.uid:
        return True, f"{its} is gone, and another has that name, so Kubernetes deletes it"
    if owner.group_and_kind == CRON_JOB:
        return _by_history(job, its, settings)
    if owner.group_and_kind == JOB_FLOW:
        return _by_flow(job, its, settings)
    return False, f"it goes with its owner, {owner}, whose own rules vcspec does not know"


def is_made_again(job: Owned, owner: Owner, owners: Owners) -> bool:
    """A JobFlow creates any Job that it lacks, until it has failed or has deleted them all."""
    flow = owners.get((JOB_FLOW, job.namespace, owner.name))
    ended = flow and (flow.phase == "Failed" or (flow.phase == "Succeed" and flow.deletes))
    return owner.group_and_kind == JOB_FLOW and job.phase != "Failed" and not ended


def _by_history(job: Owned, its: str, settings: Settings | None) -> tuple[bool, str]:
    replaced = job.phase not in _HISTORY and settings and settings.replaces
    if job.phase == "Terminated" or (job.phase == "Aborted" and not replaced):
        return False, f"the history limits of {its} leave out {job.phase} Jobs; it goes with that"
    limits = settings.limits if settings else {p: n for p, (_, n) in _HISTORY.items()}
    phases = [job.phase] if job.phase in _HISTORY else list(_HISTORY)
    kept = " and ".join(f"{limits[p]} {p} ({_HISTORY[p][0]})" for p in phases)
    words = f"{its} keeps only its newest {kept} Jobs" + " by default" * (not settings)
    if replaced:
        words += ", and deletes an unfinished one at its next run (concurrencyPolicy: Replace)"
    elif job.phase in _HISTORY and job.newer >= limits[job.phase]:
        words += f"; the input has {job.newer} newer, so it is due now"
    elif job.phase in _HISTORY and job.newer:
        words += f"; the input has {job.newer} newer"
    return True, words


def _by_flow(job: Owned, its: str, settings: Settings | None) -> tuple[bool, str]:
    if job.phase == "Failed" or (settings and settings.phase == "Failed"):
        return False, f"{its} has failed, and so deletes no Job; it goes with that"
    if job.phase == "Terminated":
        return False, f"{its} can no longer succeed, and so deletes no Job; it goes with that"
    if settings is None:
        return True, f"{its} deletes it once the flow succeeds, if its jobRetainPolicy is delete"
    if not settings.deletes:
        return False, f"{its} retains its Jobs (jobRetainPolicy); it goes with that"
    succeeded = settings.phase == "Succeed"
    when = "now that the flow has succeeded" if succeeded else "once the flow succeeds"
    return True, f"{its} deletes it {when} (jobRetainPolicy: delete)"
