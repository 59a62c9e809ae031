"""A collector's timeline: its Jobs and their dependants, and each Job's deadline."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from vcspec.base import Given, Lanes, Reply, Row, Whereabouts
from vcspec.subjects.collector.state import CollectorState
from vcspec.subjects.collector.verbs import CreateJob, RunJob, SetPhase, SetTtl
from vcspec_reference.clock import whole_second
from vcspec_reference.collector.jobs import FINISHED, Job, NoFinishTime, deadline

# A state has no phases or TTLs, so they are taken from the steps that set them.
_SETTERS = {step.verb: step for step in (CreateJob, RunJob, SetPhase, SetTtl)}


class CollectorLanes(Lanes[CollectorState]):
    due_word = "deadline"

    def __init__(self, given: Given) -> None:
        self.jobs: dict[str, Job] = {}

    def follow(self, verb: str, arguments: Any, now: int, reply: Reply[CollectorState]) -> Row:
        jobs, objects, deadlines = self.jobs, reply["state"]["objects"], {}
        step = _SETTERS[verb].model_validate(arguments) if verb in _SETTERS else None
        if isinstance(step, CreateJob):
            jobs[step.job] = Job(step.job, step.job, step.ttl)
        elif isinstance(step, RunJob):
            jobs[step.job] = Job(step.job, step.job, step.ttl, "Completed", whole_second(now))
        elif isinstance(step, SetPhase) and step.job in jobs:
            stamp = None if step.at is None else whole_second(now + step.at)
            jobs[step.job] = replace(jobs[step.job], phase=step.phase, finished_at=stamp)
        elif isinstance(step, SetTtl) and step.job in jobs:
            jobs[step.job] = replace(jobs[step.job], ttl=step.ttl)
        for name, job in jobs.items():
            with suppress(NoFinishTime):
                if (due := deadline(job)) is not None:
                    deadlines[name] = due
        return {n: _where(objects.get(n), jobs.get(n)) for n in (*jobs, *objects)}, deadlines


def _where(status: str | None, job: Job | None) -> Whereabouts:
    if status is None:
        return Whereabouts("gone", "gone")
    if status == "terminating":
        return Whereabouts("terminating", "deleting")
    if job is None:
        return Whereabouts("idle", "kept")
    return Whereabouts("finished" if job.phase in FINISHED else "idle", job.phase)
