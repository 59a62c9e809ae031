"""What a Job's owner does to it, whatever its TTL: the rules of Volcano's CronJob and JobFlow."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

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


@dataclass(frozen=True, slots=True)
class Owned:
    """What its owner goes by."""

    owner: Owner
    namespace: str
    name: str
    phase: str
    created: int | None = None


@dataclass(frozen=True)
class Settings:
    uid: str | None
    limits: dict[str, int]  # by phase
    replaces: bool  # a run that is still going when the next is due
    deletes: bool  # on success
    phase: str | None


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
        replaces=spec.get("concurrencyPolicy") == "Replace",
        deletes=spec.get("jobRetainPolicy") == "delete",
        phase=get(owner, ("status", "state", "phase"), str),
    )


@dataclass
class Owners:
    """Those in the input."""

    _settings: dict[tuple[tuple[str, str], str, str], Settings] = field(default_factory=dict)
    _newer: dict[Owned, int] = field(default_factory=dict)

    def add(self, kind: tuple[str, str], namespace: str, name: str, settings: Settings) -> None:
        self._settings[kind, namespace, name] = settings

    def rank(self, jobs: Iterable[Owned]) -> None:
        """A CronJob goes by creation, not by finishing, and takes a Job with no time for new."""
        seen: Counter[tuple[Owner, str, str]] = Counter()
        by_age = sorted(set(jobs), key=lambda job: (job.created is None, job.created, job.name))
        for job in reversed(by_age):
            self._newer[job] = seen[job.owner, job.namespace, job.phase]
            seen[job.owner, job.namespace, job.phase] += 1

    def fate(self, job: Owned) -> tuple[bool, str]:
        """Whether the owner may delete it by a rule of its own, and the words for that."""
        owner = job.owner
        settings = self._settings.get((owner.group_and_kind, job.namespace, owner.name))
        if settings and settings.uid and owner.uid and settings.uid != owner.uid:
            return True, f"its {owner} is gone, and another has that name, so Kubernetes deletes it"
        if owner.group_and_kind == CRON_JOB:
            return self._by_history(job, settings)
        if owner.group_and_kind == JOB_FLOW:
            return _by_flow(job, settings)
        return False, f"it goes with its owner, {owner}, whose own rules vcspec does not know"

    def _by_history(self, job: Owned, settings: Settings | None) -> tuple[bool, str]:
        its = f"its {job.owner}"
        if job.phase == "Terminated":
            return (
                False,
                f"the history limits of {its} leave out Terminated Jobs; it goes with that",
            )
        limits = settings.limits if settings else {p: n for p, (_, n) in _HISTORY.items()}
        phases = [job.phase] if job.phase in _HISTORY else list(_HISTORY)
        kept = " and ".join(f"{limits[p]} {p} ({_HISTORY[p][0]})" for p in phases)
        words = f"{its} keeps only its newest {kept} Jobs" + " by default" * (not settings)
        if job.phase not in _HISTORY and settings and settings.replaces:
            words += ", and deletes an unfinished one at its next run (concurrencyPolicy: Replace)"
        elif job.phase == "Aborted":
            return False, f"the history limits of {its} leave out Aborted Jobs; it goes with that"
        elif job.phase in _HISTORY and (newer := self._newer[job]) >= limits[job.phase]:
            words += f"; the input has {newer} newer, so it is due now"
        elif job.phase in _HISTORY and newer:
            words += f"; the input has {newer} newer"
        return True, words


def _by_flow(job: Owned, settings: Settings | None) -> tuple[bool, str]:
    its = f"its {job.owner}"
    if job.phase in ("Failed", "Terminated") or (settings and settings.phase == "Failed"):
        return False, f"{its} has failed, and so deletes no Job; it goes with that"
    if settings is None:
        return True, f"{its} deletes it once the flow succeeds, if its jobRetainPolicy is delete"
    if not settings.deletes:
        return False, f"{its} retains its Jobs (jobRetainPolicy); it goes with that"
    when = (
        "now that the flow has succeeded"
        if settings.phase == "Succeed"
        else "once the flow succeeds"
    )
    return True, f"{its} deletes it {when} (jobRetainPolicy: delete)"
