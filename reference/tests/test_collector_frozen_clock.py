"""The collector on the wall clock, which freezegun holds still: skew, and every phase."""

from datetime import datetime, timedelta

import pytest
from freezegun import freeze_time

from vcspec_reference import Collector, CollectorConfig, Job, JobApi

FINISH = datetime.fromisoformat("2026-03-29T00:55:00Z")
TTL = timedelta(minutes=10)
MILLISECOND = timedelta(milliseconds=1)


class Cluster:
    def __init__(self, phase):
        self.api = JobApi()
        self.collector = Collector(CollectorConfig(api=self.api))
        job = Job("uid", "default/report", TTL.seconds, phase, int(FINISH.timestamp()) * 1000)
        self.api.put(job)
        self.collector.job_changed(job.key, job)

    def keeps_the_job(self):
        self.collector.tick()
        return bool(self.api.jobs)


@pytest.mark.parametrize("phase", ["Completed", "Failed", "Terminated"])
def test_a_finished_job_goes_at_its_deadline_and_not_a_millisecond_before(phase):
    with freeze_time(FINISH) as clock:
        cluster = Cluster(phase)
        assert cluster.keeps_the_job()
        clock.tick(TTL - MILLISECOND)
        assert cluster.keeps_the_job()
        clock.tick(MILLISECOND)
        assert not cluster.keeps_the_job()


@pytest.mark.parametrize(
    "phase",
    ["Pending", "Running", "Restarting", "Completing", "Terminating", "Aborting", "Aborted"],
)
def test_an_unfinished_job_is_kept_a_year_on_and_has_no_wake_up(phase):
    with freeze_time(FINISH + timedelta(days=365)):
        cluster = Cluster(phase)
        assert cluster.keeps_the_job()
        assert cluster.collector.next_tick() is None


@pytest.mark.parametrize("ahead", [-86_400, -90, -0.001, 0, 0.001, 90, 599.999])
def test_skew_changes_the_wait_by_as_much_and_is_warned_about_only_when_behind(ahead):
    skew = timedelta(seconds=ahead)
    with freeze_time(FINISH + skew) as clock:
        cluster = Cluster("Completed")
        assert cluster.keeps_the_job()
        assert cluster.collector.next_tick() * MILLISECOND == TTL - skew
        assert bool(cluster.collector.skew_warnings) == (ahead < 0)
        clock.tick(TTL - skew - MILLISECOND)
        assert cluster.keeps_the_job()
        clock.tick(MILLISECOND)
        assert not cluster.keeps_the_job()


@pytest.mark.parametrize("ahead", [TTL, timedelta(days=1)])
def test_a_clock_that_is_ahead_by_the_ttl_or_more_collects_at_once(ahead):
    with freeze_time(FINISH + ahead):
        assert not Cluster("Completed").keeps_the_job()
