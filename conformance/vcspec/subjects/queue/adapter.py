"""Puts the queue's verbs to a Python queue, standing in for the scheduler and its plugins."""

from collections import Counter
from dataclasses import replace
from typing import cast

from vcspec.base import EPOCH, Adapter, Among, Setup
from vcspec.subjects.queue import verbs
from vcspec.subjects.queue.state import FailResult, Gauges, PatchResult, PopResult, QueueState
from vcspec.subjects.queue.ties import FollowingQueue
from vcspec.subjects.queue.view import details, new_pod, queued_pods, view_of
from vcspec_reference import Event, Pod, QueueConfig, QueuedPod, SchedulingQueue
from vcspec_reference.defects import with_defects
from vcspec_reference.queue.config import NeedlessPatch

# One that a case leaves out is left to the model, so that the cases check its default too.
_DURATIONS = {"initial_backoff", "max_backoff", "max_parked"}
_NODE = "a node"  # as a UID that no pod can have
_OPTIONAL = ["update", "delete", "activate", "fail", "done", "event", "close"]
_OPTIONAL += ["assigned_pod", "patch_status", "gauges"]


class QueueAdapter(Adapter[QueueState]):
    methods = ("add", "pop", "places", "tick", "next_tick")
    optional_methods = {"pod-details": "get", "metrics": "metric_readings"}
    optional_methods |= {name: name for name in _OPTIONAL}

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        given = setup.given
        self._pods: dict[str, Pod] = {}
        self._popped: dict[str, QueuedPod] = {}  # kept after Done: a refused bind returns the pod
        self._held: set[str] = set()
        self._waiting = 0
        self._closed = False
        self._gates: set[tuple[str, str]] = set()
        self._refusals: Counter[str] = Counter()
        self._patched: Counter[str] = Counter()
        self._patch_error: Exception | None = None
        self._discrepancies: set[str] = set()
        config = QueueConfig(
            clock=self._clock,
            traits=setup.traits,
            early_pop=given.features.SchedulerPopFromBackoffQ,
            hints_on=given.features.SchedulerQueueingHints,
            hints=given.plugins,
            admits=self._admits,
            send_patch=self._dispatch,
            **{name: getattr(given, name) for name in _DURATIONS & given.model_fields_set},
        )
        self._queue: SchedulingQueue
        if setup.peek:
            self._queue = with_defects(FollowingQueue, setup.traits)(
                config, setup.peek, self._gates
            )
        else:
            self._queue = (setup.own_class or with_defects(SchedulingQueue, setup.traits))(config)
        if self._is_model:
            self._queue.watcher = self._touched.add

    def _admits(self, plugin: str, pod: Pod) -> bool:
        if (plugin, pod.uid) not in self._gates:
            return True
        self._refusals[pod.uid] += 1
        return False

    def _dispatch(self, pod: Pod) -> None:
        error, self._patch_error = self._patch_error, None
        if error:
            raise error
        self._patched[pod.uid] += 1
        if pod != self._pod(pod.uid):
            self._discrepancies.add("a patch is not for the pod as its caller gave it")

    def _pod(self, name: str) -> Pod:
        return self._pods.get(name) or new_pod(name)

    def _take(self) -> QueuedPod | None:
        if queued := self._queue.pop():
            self._popped[queued.pod.uid] = queued
            self._held.add(queued.pod.uid)
            self._touch(queued.pod.uid)  # a user's class may have made it up
        return queued

    def next_tick(self) -> int | None:
        return self._queue.next_tick()

    def settle(self) -> None:
        self._queue.tick()
        while self._waiting and (self._take() or self._closed):
            self._waiting -= 1

    def _state(self, among: Among) -> QueueState:
        queue = self._queue
        state = cast(QueueState, view_of(queue.places(among) if self._is_model else queue.places()))
        state["held"] = list(self._held.intersection(among))
        state["waiting"] = self._waiting
        state["refusals"], state["patched"] = {}, []
        for pod in among:
            if pod in self._refusals:
                state["refusals"][pod] = self._refusals[pod]
            state["patched"] += [pod] * self._patched.get(pod, 0)
        if hasattr(queue, "get"):
            state["cycle"] = queue.cycle
            state["queued"] = queued_pods(state)
            state["pods"] = details(queue, state)
        if hasattr(queue, "gauges"):
            state["gauges"] = cast(Gauges, queue.gauges())
        if hasattr(queue, "metric_readings"):
            state.update(cast(QueueState, queue.metric_readings()))
        if self._is_model:
            state["first_attempt"], state["discrepancies"] = {}, list(self._discrepancies)
            for pod in state["queued"]:
                if (queued := queue.get(among[pod])) and queued.first_attempt is not None:
                    state["first_attempt"][queued.pod.uid] = queued.first_attempt - EPOCH
        return state

    def add(self, step: verbs.Add) -> None:
        self._pods[step.pod] = new_pod(step.pod, **step.model_dump(exclude={"pod"}))
        self._queue.add(self._pods[step.pod])

    def update(self, step: verbs.Update) -> None:
        old, changes = self._pod(step.pod), step.model_dump(exclude={"pod"}, exclude_defaults=True)
        self._pods[step.pod] = replace(old, **changes)
        self._queue.update(old, self._pods[step.pod])

    def update_without_old(self, step: verbs.UpdateWithoutOld) -> None:
        self._queue.update_without_old(self._pod(step.pod))

    def delete(self, step: verbs.Delete) -> None:
        self._queue.delete(self._pod(step.pod))

    def activate(self, step: verbs.Activate) -> None:
        for pod in step.mentions():
            self._queue.activate(self._pod(pod))

    def pop(self, step: verbs.Pop) -> PopResult:
        if queued := self._take():
            return {
                "outcome": "pod",
                "pod": queued.pod.uid,
                "attempts": queued.attempts,
                "rejectors": sorted(queued.all_rejectors),
                "labels": dict(queued.pod.labels),
            }
        self._waiting += 1
        return {"outcome": "closed" if self._closed else "blocked"}

    def fail(self, step: verbs.Fail) -> FailResult:
        queued = self._popped.pop(step.pod, None)
        if queued is None:
            return {"outcome": "not_popped"}
        self._held.discard(step.pod)
        queued.rejectors |= frozenset(step.rejectors)
        queued.pending |= frozenset(step.pending)
        return {"outcome": "accepted" if self._queue.fail(queued) else "refused"}

    def done(self, step: verbs.Done) -> None:
        self._held.discard(step.pod)
        self._queue.done(step.pod)

    def clear_rejectors(self, step: verbs.ClearRejectors) -> None:
        if step.pod in self._popped:
            self._popped[step.pod].clear_rejectors()

    def event(self, step: verbs.Event) -> None:
        resource, action = step.event.split("/")
        self._queue.event(
            Event(resource, action, _NODE if step.about_node else step.about),
            lambda pod: step.only is None or pod.uid in step.only,
        )

    def assigned_pod(self, step: verbs.AssignedPod) -> None:
        self._queue.assigned_pod(new_pod(step.pod, labels=step.labels), step.action)

    def gate(self, step: verbs.Gate) -> None:
        self._gates.add((step.by, step.pod))

    def ungate(self, step: verbs.Ungate) -> None:
        self._gates.discard((step.by, step.pod))

    def patch_status(self, step: verbs.PatchStatus) -> None:
        self._queue.patch_status(self._pod(step.pod))

    def refuse_patch(self, step: verbs.RefusePatch) -> PatchResult:
        self._patch_error = ConnectionError() if step.answer == "error" else NeedlessPatch()
        try:
            self.patch_status(step)
        except (ConnectionError, NeedlessPatch):
            return {"outcome": "error"}
        return {"outcome": "no_error"}

    def close(self, step: verbs.Close) -> None:
        self._closed = True
        self._touched.update(self._namesakes)
        self._queue.close()
