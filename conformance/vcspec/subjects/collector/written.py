"""The Jobs as a scenario's own steps leave them. A state has no phases or TTLs."""

from contextlib import suppress
from dataclasses import replace

from vcspec.base import Step
from vcspec.base.values import key_of
from vcspec.subjects.collector.verbs import CreateJob, RunJob, SetPhase, SetTtl
from vcspec_reference.clock import whole_second
from vcspec_reference.collector.jobs import Job, NoFinishTime, deadline


class WrittenJobs(dict[str, Job]):
    """By UID. Times are those of the case's clock."""

    def follow(self, step: Step, now: int) -> None:
        if isinstance(step, CreateJob | RunJob):
            self[step.job] = Job(step.job, key_of(step.job), step.ttl)
        if isinstance(step, RunJob):
            self.follow(SetPhase(job=step.job), now)
        elif isinstance(step, SetPhase) and step.job in self:
            stamp = None if step.at is None else whole_second(now + step.at)
            self[step.job] = replace(self[step.job], phase=step.phase, finished_at=stamp)
        elif isinstance(step, SetTtl) and step.job in self:
            self[step.job] = replace(self[step.job], ttl=step.ttl)

    def deadlines(self) -> dict[str, int]:
        """Of the latest Job of each name."""
        deadlines = {}
        for job in {job.key: job for job in self.values()}.values():
            with suppress(NoFinishTime):
                if (due := deadline(job)) is not None:
                    deadlines[job.uid] = due
        return deadlines
