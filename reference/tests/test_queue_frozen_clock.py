"""Backoff windows at their edges, with the queue on the wall clock."""

from datetime import datetime, timedelta

import pytest
from freezegun import freeze_time

from vcspec_reference import Event, Pod, QueueConfig, SchedulingQueue

NOON = datetime(2031, 6, 1, 12)


@pytest.fixture
def at():
    """Sets the wall clock to so many milliseconds after noon."""
    with freeze_time(NOON) as frozen:
        yield lambda milliseconds: frozen.move_to(NOON + timedelta(milliseconds=milliseconds))


def fail(queue, name, rejectors=()):
    queue.add(Pod(name, name))
    queued = queue.pop()
    queued.rejectors = frozenset(rejectors)
    queue.fail(queued)


def active_after_tick(queue):
    queue.tick()
    return sorted(queue.places().active)


@pytest.mark.parametrize(
    ("failed", "flushed"), [(0, 2000), (1, 2000), (900, 2000), (999, 2000), (1000, 3000)]
)
def test_a_pod_leaves_backoff_when_its_window_is_over(at, failed, flushed):
    queue = SchedulingQueue(QueueConfig())
    at(failed)
    fail(queue, "web")
    assert queue.next_tick() == flushed - failed
    at(flushed - 1)
    assert active_after_tick(queue) == []
    at(flushed)
    assert active_after_tick(queue) == ["web"]
    assert queue.next_tick() is None


@pytest.mark.parametrize("started", [1, 400, 999])
@pytest.mark.parametrize("early_pop", [True, False])
def test_flushes_fall_on_whole_seconds_only_with_early_pop(at, started, early_pop):
    at(started)
    queue = SchedulingQueue(QueueConfig(early_pop=early_pop))
    fail(queue, "web")
    flushed = 2000 if early_pop else started + 2000
    at(flushed - 1)
    assert active_after_tick(queue) == []
    at(flushed)
    assert active_after_tick(queue) == ["web"]


@pytest.mark.parametrize(("woken", "active"), [(1999, []), (2000, ["web"])])
def test_a_woken_pod_backs_off_through_the_last_millisecond_of_its_window(at, woken, active):
    queue = SchedulingQueue(QueueConfig(hints={"Fit": {"Node/Add": "queue"}}))
    at(300)
    fail(queue, "web", rejectors=["Fit"])
    at(woken)
    queue.event(Event("Node", "Add"))
    assert queue.places().parked == []
    assert queue.places().active == active


def test_a_late_tick_flushes_every_window_that_is_over_and_no_other(at):
    queue = SchedulingQueue(QueueConfig())
    for second, name in enumerate(["first", "second", "third"]):
        at(second * 1000)
        fail(queue, name)
    at(3999)
    assert active_after_tick(queue) == ["first", "second"]


def test_a_clock_that_is_set_back_lets_no_pod_out_early(at):
    queue = SchedulingQueue(QueueConfig())
    fail(queue, "web")
    at(-3_600_000)
    assert active_after_tick(queue) == []
    at(2000)
    assert active_after_tick(queue) == ["web"]
