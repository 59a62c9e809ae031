"""The models with 10,000 and 100,000 objects, and with the smallest and the largest TTL."""

import time
from collections.abc import Callable
from functools import partial

from measuring import conclude, peak_megabytes

from vcspec_reference import Collector, CollectorConfig, Event, Job, JobApi, Pod, QueueConfig
from vcspec_reference.admission.admission import MAX_TTL
from vcspec_reference.clock import SECOND, VirtualClock
from vcspec_reference.queue.metrics import SchedulingQueue
from vcspec_reference.scheduler.scheduler import Scheduler

REJECTORS: list[frozenset[str]] = [frozenset(), frozenset({"Fit"})]
SMALL, LARGE = 10_000, 100_000
MEGABYTES, GROWTH = 500, 15
TTL_LIMIT = 1.5  # room for noise; a cost for each second would give two thousand million


def filled_queue(clock: VirtualClock, pods: int) -> SchedulingQueue:
    """Every pod has come and failed at a moment of its own: half are parked, half back off."""
    queue = SchedulingQueue(QueueConfig(clock=clock, hints={"Fit": {"Node/Add": "queue"}}))
    for number in range(pods):
        clock.time += 1
        queue.add(Pod(f"pod-{number}", f"pod-{number}", priority=number % 100))
    for number in range(pods):
        clock.time += 1
        queued = queue.pop()
        assert queued
        queued.rejectors = REJECTORS[number % 2]
        queue.fail(queued)
    return queue


def drain_queue(pods: int) -> None:
    queue = filled_queue(clock := VirtualClock(0), pods)
    queue.event(Event("Node", "Add"))
    clock.time += 2 * SECOND
    queue.tick()
    while queued := queue.pop():
        queue.done(queued.pod.uid)
    assert queue.cycle == 2 * pods


def schedule(pods: int) -> None:
    scheduler = Scheduler(clock := VirtualClock(0), frozenset(), workers=4)
    for number in range(10):
        scheduler.add_node(f"node-{number}", pods // 10)
    for number in range(pods):
        clock.time += 1
        scheduler.submit(Pod(f"pod-{number}", f"pod-{number}"), cpu=1, gated=False)
    scheduler.tick()
    assert all(pod.node for pod in scheduler.pods.values())


def filled_collector(clock: VirtualClock, jobs: int, ttl: int) -> Collector:
    """Every Job has finished, each a millisecond before the last."""
    collector = Collector(CollectorConfig(api=JobApi(), clock=clock))
    for number in range(jobs):
        finished = clock.time - number
        collector.config.api.put(Job(f"job-{number}", f"ns/{number}", ttl, "Completed", finished))
    settle(collector)
    return collector


def settle(collector: Collector) -> None:
    collector.tick()
    while collector.config.api.watch:
        collector.job_changed(*collector.config.api.watch.popleft())
        collector.tick()


def collect(jobs: int, ttl: int = 600) -> None:
    collector = filled_collector(clock := VirtualClock(0), jobs, ttl)
    while (wait := collector.next_tick()) is not None:
        clock.time += wait
        settle(collector)
    assert (collector.config.api.jobs, clock.time) == ({}, ttl * SECOND)


def cost(work: Callable[[], None], runs: int) -> float:
    started = time.process_time()
    for _ in range(runs):
        work()
    return (time.process_time() - started) / runs


def ratio(base: Callable[[], None], other: Callable[[], None], base_runs: int) -> float:
    """Of the best of five each. `base` is repeated to last as long, and meet as much noise."""
    bases, others = zip(*((cost(base, base_runs), cost(other, 1)) for _ in range(5)), strict=True)
    return float(min(others) / min(bases))


def main() -> None:
    growth = {}
    for model, work in (("queue", drain_queue), ("scheduler", schedule), ("collector", collect)):
        growth[model] = ratio(partial(work, SMALL), partial(work, LARGE), LARGE // SMALL)
        print(f"{model}: ten times the objects take {growth[model]:.1f} times the time")
    longest = ratio(partial(collect, SMALL), partial(collect, SMALL, MAX_TTL), 1)
    print(f"a TTL of {MAX_TTL} s costs {longest:.2f} times one of 600 s")
    held = filled_queue(VirtualClock(0), LARGE), filled_collector(VirtualClock(0), LARGE, 600)
    memory = peak_megabytes()
    del held
    print(f"{LARGE:,} pods and {LARGE:,} Jobs: {memory:.0f} MB for the whole process")
    conclude(
        {
            f"under {MEGABYTES} MB": memory < MEGABYTES,
            f"at most {GROWTH} times the time": max(growth.values()) <= GROWTH,
            "the largest TTL costs only its events": longest <= TTL_LIMIT,
        }
    )


if __name__ == "__main__":
    main()
