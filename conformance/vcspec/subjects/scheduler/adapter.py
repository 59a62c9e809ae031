"""Puts the scheduler's verbs to its model, standing in for the cluster."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from vcspec.base import FaultAdapter, Setup, Step, noting
from vcspec.base.verbs import Advance, Start
from vcspec.subjects.queue.brief import note_moves, places_among
from vcspec.subjects.queue.view import QueueView, details, new_pod, places
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.choices import FollowingScheduler
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.defects.scheduler import NeverParks
from vcspec_reference.scheduler.scheduler import Scheduler


class SchedulerAdapter(FaultAdapter[SchedulerState]):
    def __init__(self, setup: Setup) -> None:
        model = partial(FollowingScheduler, peek=setup.peek) if setup.peek else Scheduler
        self._scheduler: Scheduler = model(setup.clock, setup.traits, setup.given.workers or 1)
        self._faults = self._scheduler.faults
        self._running = setup.given.running
        if setup.brief:
            self._touched = set()
            note_moves(self._scheduler.queue, self._touched)
            self._scheduler.binds = noting(self._scheduler.binds, self._touched)
            self._scheduler.attempts = noting(self._scheduler.attempts, self._touched)

    def next_tick(self) -> int | None:
        return self._scheduler.next_tick() if self._running else None

    def settle(self) -> None:
        if self._running:
            self._scheduler.tick()

    def follow_choices(self, step: Step) -> None:
        if self._running and isinstance(self._scheduler, FollowingScheduler):
            self._scheduler.catch_up(settled=isinstance(step, Advance))

    def state(self) -> SchedulerState:
        scheduler = self._scheduler
        names = dict.fromkeys([*scheduler.pods, *scheduler.attempts, *scheduler.binds])
        return self._state(names, places(scheduler.queue))

    def state_among(self, names: list[str]) -> SchedulerState:
        return self._state(names, places_among(self._scheduler.queue, names))

    def _state(self, names: Collection[str], view: QueueView) -> SchedulerState:
        scheduler = self._scheduler
        pods = {uid: scheduler.pods[uid] for uid in names if uid in scheduler.pods}
        return {
            **view,
            "pods": details(scheduler.queue, view),
            "nodes": {uid: pod.node for uid, pod in pods.items()},
            "conditions": {uid: pod.condition for uid, pod in pods.items() if pod.condition},
            "binds": {uid: scheduler.binds[uid] for uid in names if uid in scheduler.binds},
            "attempts": {
                uid: scheduler.attempts[uid] for uid in names if uid in scheduler.attempts
            },
        }

    def start(self, step: Start) -> None:
        self._running = True

    def add_node(self, step: verbs.AddNode) -> None:
        self._scheduler.add_node(step.node, step.cpu)

    def remove_node(self, step: verbs.RemoveNode) -> None:
        self._scheduler.remove_node(step.node)

    def submit_pod(self, step: verbs.SubmitPod) -> None:
        pod = new_pod(step.pod, priority=step.priority, urgency=step.urgency)
        self._scheduler.submit(pod, step.cpu, step.gated)

    def edit_pod(self, step: verbs.EditPod) -> None:
        pod = self._scheduler.pods[step.pod].pod
        labels = pod.labels if step.labels is None else step.labels
        self._scheduler.edit(replace(pod, labels=labels), step.ungate)

    def remove_pod(self, step: verbs.RemovePod) -> None:
        if step.marked:
            self._scheduler.mark_deleted(step.pod)
        self._scheduler.remove(step.pod)

    def name_rejector(self, step: verbs.NameRejector) -> None:
        if isinstance(self._scheduler, NeverParks):  # any other names one by itself
            self._scheduler.named_rejector.add(step.pod)
