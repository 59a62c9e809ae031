"""A collector's timeline: its Jobs and their dependants, and each Job's deadline."""

from typing import Any

from vcspec.base import Given, Lanes, Reply, Row, Whereabouts
from vcspec.subjects.collector.state import CollectorState
from vcspec.subjects.collector.verbs import CreateJob, RunJob, SetPhase, SetTtl
from vcspec.subjects.collector.written import WrittenJobs
from vcspec_reference.collector.jobs import FINISHED, Job

_SETTERS = {step.verb: step for step in (CreateJob, RunJob, SetPhase, SetTtl)}


class CollectorLanes(Lanes[CollectorState]):
    due_word = "deadline"
    reasons = dict.fromkeys(FINISHED, "its TTL has run out (TTL-DEADLINE)")
    reasons["kept"] = "it goes with its Job (TTL-CASCADE)"
    also_told = ("reads", "deletes")

    def __init__(self, given: Given) -> None:
        self.jobs = WrittenJobs()

    def follow(self, verb: str, arguments: Any, now: int, reply: Reply[CollectorState]) -> Row:
        jobs, objects = self.jobs, reply["state"]["objects"]
        if verb in _SETTERS:
            jobs.follow(_SETTERS[verb].model_validate(arguments), now)
        return {n: _where(objects.get(n), jobs.get(n)) for n in (*jobs, *objects)}, jobs.deadlines()


def _where(status: str | None, job: Job | None) -> Whereabouts:
    if status is None:
        return Whereabouts("gone", "gone")
    if status == "terminating":
        return Whereabouts("terminating", "deleting")
    if job is None:
        return Whereabouts("idle", "kept")
    return Whereabouts("finished" if job.phase in FINISHED else "idle", job.phase)
