"""Attempts a case until an attempt keeps up with real time."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from vcspec.target_api import Reply, Scenario, TargetError
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.subjects.admission.attempt import AdmissionAttempt
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt
from vcspec_e2e.subjects.scheduler.attempt import SchedulerAttempt

# Each attempt at a case: how far its actions run ahead (ms), and whether it runs alone.
ATTEMPTS = ((0, False), (1000, False), (2000, False), (3000, True), (6000, True), (12_000, True))
DOUBTS = 3  # a busy machine only delays, so a delay is a verdict once this many attempts show it
_BY_SUBJECT: dict[str, Callable[[Any, Scenario, int], Attempt]] = {
    "admission": AdmissionAttempt,
    "collector": CollectorAttempt,
    "scheduler": SchedulerAttempt,
}


def play(subject: LiveSubject, scenario: Scenario) -> list[Reply]:
    doubts, cause, turns = 0, "a retry was late", subject.turns
    for lead, alone in ATTEMPTS:
        with turns.gen_wlock() if alone or subject.runs_alone(scenario) else turns.gen_rlock():
            subject.run.check()
            try:
                attempt = _BY_SUBJECT[subject.name](subject, scenario, lead)
                try:
                    replies = attempt.take_steps()
                finally:
                    with suppress(TargetError, Behind):  # the run's end removes it
                        attempt.close()
            except Behind as behind:
                cause = str(behind)
                continue
        doubts += attempt.doubtful
        if not attempt.doubtful or doubts == DOUBTS:
            return replies
    raise TargetError(f"could not keep up in {len(ATTEMPTS)} attempts: {cause}")
