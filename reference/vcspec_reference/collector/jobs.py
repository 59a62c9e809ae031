"""Jobs, and when each becomes collectable."""

from dataclasses import dataclass

from vcspec_reference.clock import SECOND

FINISHED = ("Completed", "Failed", "Terminated")


@dataclass(frozen=True, slots=True)
class Job:
    uid: str
    key: str  # namespace/name
    ttl: int | None = None  # spec.ttlSecondsAfterFinished, in seconds
    phase: str = "Pending"
    finished_at: int | None = None  # status.state.lastTransitionTime
    deleting: bool = False  # it has a deletion timestamp


class NoFinishTime(Exception):
    """A finished Job has no deadline until it has a finish time. (TTL-NO-FINISH-TIME)"""


def awaits_collection(job: Job) -> bool:
    """Only a finished Job with a TTL is collected, and not one that is going already. (TTL-UNSET,
    TTL-FINISHED, TTL-UNFINISHED, TTL-ALREADY-GOING)"""
    return job.ttl is not None and job.phase in FINISHED and not job.deleting


def deadline(job: Job) -> int | None:
    """A Job is due at its recorded finish time plus its TTL; None is for one that is kept as it
    stands. (TTL-DEADLINE, TTL-ZERO, TTL-SKEW)"""
    if job.ttl is None or not awaits_collection(job):
        return None
    if job.finished_at is None:
        raise NoFinishTime
    return job.finished_at + job.ttl * SECOND
