"""Puts the scheduler's verbs to its model, standing in for the cluster."""

from dataclasses import replace

from vcspec.base import Among, FaultAdapter, Setup, Step
from vcspec.base.verbs import Advance, Start, Stop
from vcspec.subjects.queue.view import details, new_pod, view_of
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.choices import FollowingScheduler
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference import SchedulingQueue
from vcspec_reference.defects import with_defects
from vcspec_reference.defects.scheduler import Misnaming
from vcspec_reference.ranked import Ranked
from vcspec_reference.rules.outages import name_of
from vcspec_reference.scheduler.scheduler import Scheduler


class SchedulerAdapter(FaultAdapter[SchedulerState]):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._scheduler = self._build()
        self._faults = self._scheduler.faults
        self._faults.watcher = self._touched.add
        self._running = setup.given.running
        self._stopped = False  # it then has no queue, unlike one whose workers have yet to start
        self._terminating: Ranked[verbs.RemovePod] = Ranked()  # by when each pod goes

    def _build(self) -> Scheduler:
        setup, traits = self._setup, self._setup.traits
        model = with_defects(FollowingScheduler if setup.peek else Scheduler, traits)
        queue_class = with_defects(SchedulingQueue, traits)
        scheduler = model(self._clock, traits, setup.given.workers or 1, queue_class)
        scheduler.queue.watcher = self._touched.add
        return scheduler

    def next_tick(self) -> int | None:
        goes = self._terminating.due()
        waits = [
            goes and goes - self._clock.now(),
            self._scheduler.next_tick() if self._running else None,
        ]
        return min((wait for wait in waits if wait is not None), default=None)

    def settle(self) -> None:
        while (step := self._terminating.first()) and self._terminating.due() == self._clock.now():
            self._terminating.remove(step.pod)
            self._touch(step.pod)
            self._remove(step)
        if self._running:
            self._scheduler.tick()

    def follow_choices(self, step: Step) -> None:
        if self._running and self._setup.peek and isinstance(self._scheduler, FollowingScheduler):
            self._scheduler.catch_up(self._setup.peek, settled=isinstance(step, Advance))

    def _state(self, among: Among) -> SchedulerState:
        scheduler = self._scheduler
        pods = {uid: scheduler.pods[uid] for uid in among if uid in scheduler.pods}
        view = view_of(scheduler.queue.places({} if self._stopped else among))
        return {
            **view,
            "pods": details(scheduler.queue, view),
            "nodes": {uid: pod.node for uid, pod in pods.items()},
            "conditions": {uid: pod.condition for uid, pod in pods.items() if pod.condition},
            "messages": {uid: p.message for uid, p in pods.items() if p.condition and p.message},
            "announced": {
                uid: sorted(scheduler.announced[uid]) for uid in pods if uid in scheduler.announced
            },
            "prepared": sorted(scheduler.prepared.intersection(pods)),
            "binds": {uid: scheduler.binds[uid] for uid in among if uid in scheduler.binds},
            "attempts": {
                uid: scheduler.attempts[uid] for uid in among if uid in scheduler.attempts
            },
        }

    def start(self, step: Start) -> None:
        if self._stopped:
            stopped, self._scheduler = self._scheduler, self._build()
            self._scheduler.take_over(stopped)
        self._running, self._stopped = True, False

    def stop(self, step: Stop) -> None:
        self._running, self._stopped = False, True
        self._faults.drop_stalled_calls()
        self._touched.update(self._namesakes)

    def add_node(self, step: verbs.AddNode) -> None:
        self._scheduler.add_node(name_of(step.node), step.cpu)

    def edit_node(self, step: verbs.EditNode) -> None:
        self._scheduler.edit_node(name_of(step.node), step.cpu)

    def remove_node(self, step: verbs.RemoveNode) -> None:
        self._scheduler.remove_node(name_of(step.node))

    def submit_pod(self, step: verbs.SubmitPod) -> None:
        pod = new_pod(step.pod, priority=step.priority, urgency=step.urgency)
        node = step.node and name_of(step.node)
        self._scheduler.submit(pod, step.cpu, step.gated, step.foreign, node)

    def edit_pod(self, step: verbs.EditPod) -> None:
        pod = self._scheduler.pods[step.pod].pod
        labels = pod.labels if step.labels is None else step.labels
        self._scheduler.edit(replace(pod, labels=labels), step.ungate)

    def finish_pod(self, step: verbs.FinishPod) -> None:
        self._scheduler.finish(step.pod)

    def remove_pod(self, step: verbs.RemovePod) -> None:
        submitted = self._scheduler.pods[step.pod]
        if step.marked or step.grace:
            self._scheduler.mark_deleted(step.pod)
        if step.grace and submitted.node and not submitted.finished:
            self._terminating.put(step.pod, step, (self._clock.now() + step.grace,))
        else:
            self._remove(step)

    def _remove(self, step: verbs.RemovePod) -> None:
        (self._scheduler.lose if step.missed else self._scheduler.remove)(step.pod)

    def name_rejector(self, step: verbs.NameRejector) -> None:
        """Without these defects, a scheduler names the right plugin by itself."""
        if isinstance(self._scheduler, Misnaming):
            self._scheduler.named_rejector.add(step.pod)
            if step.hinted:
                self._scheduler.hinted.add(step.pod)
