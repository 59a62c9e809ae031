"""Puts the scheduler's verbs to its model, standing in for the cluster."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from vcspec.base import FaultAdapter, Setup, Step, noting
from vcspec.base.verbs import Advance, Start, Stop
from vcspec.subjects.queue.brief import note_moves, places_among
from vcspec.subjects.queue.view import QueueView, details, new_pod, places
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.choices import FollowingScheduler
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.defects.scheduler import HintHasNoPlugin, NeverParks
from vcspec_reference.rules.outages import name_of
from vcspec_reference.scheduler.scheduler import Scheduler


class SchedulerAdapter(FaultAdapter[SchedulerState]):
    def __init__(self, setup: Setup) -> None:
        model = partial(FollowingScheduler, peek=setup.peek) if setup.peek else Scheduler
        self._build = partial(model, setup.clock, setup.traits, setup.given.workers or 1)
        self._scheduler: Scheduler = self._build()
        self._faults = self._scheduler.faults
        self._running = setup.given.running
        self._stopped = False  # it then has no queue, unlike one whose workers have yet to start
        self._named: list[verbs.NameRejector] = []  # they outlast a restart
        if setup.brief:
            self._touched = set()
            note_moves(self._scheduler.queue, self._touched)
            self._scheduler.binds = noting(self._scheduler.binds, self._touched)
            self._scheduler.attempts = noting(self._scheduler.attempts, self._touched)
            self._scheduler.announced = noting(self._scheduler.announced, self._touched)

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
        if self._stopped:
            view = {"active": [], "backoff": [], "parked": [], "in_flight": []}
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
            "binds": {uid: scheduler.binds[uid] for uid in names if uid in scheduler.binds},
            "attempts": {
                uid: scheduler.attempts[uid] for uid in names if uid in scheduler.attempts
            },
        }

    def start(self, step: Start) -> None:
        if self._stopped:
            stopped, self._scheduler = self._scheduler, self._build()
            if self._touched is not None:
                note_moves(self._scheduler.queue, self._touched)
            for named in self._named:
                self._name(named)
            self._scheduler.take_over(stopped)
        self._running, self._stopped = True, False

    def stop(self, step: Stop) -> None:
        self._running, self._stopped = False, True
        self._faults.drop_stalled_calls()
        if self._touched is not None:
            self._touched.update(*vars(self._scheduler.queue.places()).values())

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
        if step.marked:
            self._scheduler.mark_deleted(step.pod)
        (self._scheduler.lose if step.missed else self._scheduler.remove)(step.pod)

    def name_rejector(self, step: verbs.NameRejector) -> None:
        self._named.append(step)
        self._name(step)

    def _name(self, step: verbs.NameRejector) -> None:
        """Without these defects, a scheduler names the right plugin by itself."""
        if isinstance(self._scheduler, NeverParks):
            self._scheduler.named_rejector.add(step.pod)
        if isinstance(self._scheduler, HintHasNoPlugin) and step.hinted:
            self._scheduler.hinted.add(step.pod)
