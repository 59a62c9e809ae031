"""Puts the scheduler's verbs to its model, standing in for the cluster."""

from dataclasses import replace

from vcspec.base import FaultAdapter, Setup
from vcspec.base.verbs import Start
from vcspec.subjects.queue.view import details, new_pod, places
from vcspec.subjects.scheduler import verbs
from vcspec.subjects.scheduler.state import SchedulerState
from vcspec_reference.defects.scheduler import NeverParks
from vcspec_reference.scheduler.scheduler import Scheduler


class SchedulerAdapter(FaultAdapter[SchedulerState]):
    def __init__(self, setup: Setup) -> None:
        self._scheduler = Scheduler(setup.clock, setup.traits, setup.given.workers or 1)
        self._faults = self._scheduler.faults
        self._running = setup.given.running

    def next_tick(self) -> int | None:
        return self._scheduler.next_tick() if self._running else None

    def settle(self) -> None:
        if self._running:
            self._scheduler.tick()

    def state(self) -> SchedulerState:
        pods = self._scheduler.pods
        view = places(self._scheduler.queue)
        return {
            **view,
            "pods": details(self._scheduler.queue, view),
            "nodes": {uid: pod.node for uid, pod in pods.items()},
            "conditions": {uid: pod.condition for uid, pod in pods.items() if pod.condition},
            "binds": dict(self._scheduler.binds),
            "attempts": dict(self._scheduler.attempts),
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
