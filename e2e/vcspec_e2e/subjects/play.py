"""Attempts a case until an attempt keeps up with real time."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from vcspec.target_api import Brief, TargetError
from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.subjects.admission.attempt import AdmissionAttempt
from vcspec_e2e.subjects.attempt import Attempt
from vcspec_e2e.subjects.base import LiveSubject
from vcspec_e2e.subjects.collector.attempt import CollectorAttempt
from vcspec_e2e.subjects.scheduler.attempt import SchedulerAttempt

# Each attempt at a case: how far its actions run ahead (ms), and whether it runs alone.
ATTEMPTS = ((0, False), (1000, False), (2000, False), (3000, True), (6000, True), (12_000, True))
_BY_SUBJECT: dict[str, Callable[[Any, Brief, int], Attempt]] = {
    "admission": AdmissionAttempt,
    "collector": CollectorAttempt,
    "scheduler": SchedulerAttempt,
}


def play(subject: LiveSubject, scenario: Brief) -> Attempt:
    """Gives the attempt that counts."""
    doubted: list[Attempt] = []
    cause, turns = "it was late, but not often enough to be sure", subject.turns
    for lead, alone in ATTEMPTS:
        alone |= subject.doubts[len(doubted)] or subject.runs_alone(scenario)
        with turns.gen_wlock() if alone else turns.gen_rlock():
            if doubted and subject.proven_late:
                return doubted[-1]
            subject.run.check()
            try:
                attempt = _BY_SUBJECT[subject.name](subject, scenario, lead)
                try:
                    attempt.take_steps()
                finally:
                    with suppress(TargetError, Behind):  # the run's end removes it
                        attempt.close()
                if not attempt.doubtful:
                    return attempt
                subject.run.clock.require_idle(attempt.started, attempt.bearable_delay)
            except Behind as behind:
                cause = str(behind)
                continue
            doubted.append(attempt)
            if subject.proven_late or len(doubted) == len(subject.doubts):
                subject.proven_late = subject.doubts[-1]
                return attempt
    raise TargetError(f"could not keep up in {len(ATTEMPTS)} attempts: {cause}")
