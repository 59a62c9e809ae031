"""A flush that counts from the start shows only if the scheduler begins in mid-second."""

import itertools
from unittest.mock import Mock

import pytest

from vcspec_e2e.kube.clock import Behind
from vcspec_e2e.subjects.scheduler.attempt import SchedulerAttempt


class Deployment:
    """Its scheduler begins a second after it is asked to, and is said to be ready later."""

    def __init__(self, now, ready_after, begins=lambda asked: asked + 1):
        self.now, self.began = now, None
        self.attempt = attempt = Mock()
        attempt.run.clock.earliest = lambda: self.now
        attempt.run.sleep = lambda seconds: setattr(self, "now", self.now + seconds)
        attempt._scheduler.create_canary = lambda: lambda: self.began

        def start():
            self.began = begins(self.now)
            self.now = self.began + ready_after

        attempt.start = start


@pytest.mark.parametrize(("now", "ready_after"), [*itertools.product((0, 0.3, 0.6), (0, 0.6))])
def test_it_begins_when_the_case_says_however_late_it_is_reported_ready(now, ready_after):
    deployment = Deployment(now, ready_after)
    SchedulerAttempt._start_at(deployment.attempt, 0.6)
    assert 0.1 <= (deployment.began - 0.6) % 1 <= 0.45


def test_an_attempt_whose_scheduler_never_begins_at_that_moment_proves_nothing():
    deployment = Deployment(0, 0.6, begins=lambda asked: int(asked) + 1.3)
    with pytest.raises(Behind, match="did not start at the moment"):
        SchedulerAttempt._start_at(deployment.attempt, 0.6)
