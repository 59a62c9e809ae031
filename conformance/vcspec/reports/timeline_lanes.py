"""What a timeline shows: where each pod or Job was after each step, and what fell due when."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from vcspec.cases.given import Given
from vcspec.cases.state import State
from vcspec.cases.verbs import VERBS, collector
from vcspec.runner.results import Moment
from vcspec_reference.clock import whole_second
from vcspec_reference.collector.jobs import FINISHED, Job, NoFinishTime, deadline
from vcspec_reference.queue.backoff import doubling

_PLACES = {"active": "activeQ", "backoff": "backoffQ", "parked": "parked", "in_flight": "in flight"}
_JOB_VERBS = ("create_job", "run_job", "set_phase", "set_ttl")


@dataclass(frozen=True)
class Whereabouts:
    kind: str  # picks the colour
    words: str


@dataclass(frozen=True)
class Frame:
    moment: Moment
    lanes: dict[str, Whereabouts]
    due: dict[str, int]  # the deadline of each Job, or the end of each pod's backoff
    steps: int = 1  # how many of a kind it stands for


def verb_of(step: Any) -> tuple[str, Any]:
    return (step, None) if isinstance(step, str) else next(iter(step.items()))


def step_text(step: Any) -> str:
    """A step on one line, as a case file would have it."""
    verb, arguments = verb_of(step)
    return verb if arguments is None else f"{verb}: {_flow(arguments)}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    plain = isinstance(value, str) and re.fullmatch(r"-?[A-Za-z][-\w./#]*|-?\d+m?s", value)
    return value if plain else json.dumps(value, ensure_ascii=False)


def frames(moments: Sequence[Moment], given: Given) -> Iterator[Frame]:
    jobs: dict[str, Job] = {}
    failed_at: dict[str, int] = {}
    for moment in moments:
        verb, arguments = verb_of(moment.step)
        if "objects" in moment.state:
            _follow_jobs(jobs, moment)
            lanes = dict(_objects(moment.state, jobs))
            yield Frame(moment, lanes, dict(_deadlines(jobs)))
            continue
        if verb == "fail" and (moment.result or {}).get("outcome") == "accepted":
            failed_at[arguments["pod"] if isinstance(arguments, dict) else arguments] = (
                moment.time_ms
            )
        ends = dict(_backoff_ends(moment.state, failed_at, given))
        yield Frame(moment, pod_lanes(moment.state), ends)


def pod_lanes(state: State) -> dict[str, Whereabouts]:
    lanes: dict[str, Whereabouts] = {}
    for place, words in _PLACES.items():
        for pod in state.get(place, ()):
            if pod in lanes:
                lanes[pod] = Whereabouts("twice", f"{lanes[pod].words} + {words}")
            elif place == "parked" and state.get("pods", {}).get(pod, {}).get("gated_by"):
                lanes[pod] = Whereabouts("gated", "gated")
            else:
                lanes[pod] = Whereabouts(place, words)
    for pod in state.get("held", ()):  # with hints off, the queue keeps no list of pods in flight
        lanes.setdefault(pod, Whereabouts("in_flight", _PLACES["in_flight"]))
    for pod, node in state.get("nodes", {}).items():
        unqueued = Whereabouts("bound", f"on {node}") if node else Whereabouts("idle", "unbound")
        lanes.setdefault(pod, unqueued)
    return lanes


def _backoff_ends(
    state: State, failed_at: dict[str, int], given: Given
) -> Iterator[tuple[str, int]]:
    for pod in state.get("backoff", ()):
        details = state.get("pods", {}).get(pod, {})
        failures = details.get("errors") or details.get("rejections") or 0
        if pod in failed_at and failures > 0:
            delay = doubling(given.initial_backoff, given.max_backoff, min(failures, 64))
            yield pod, failed_at[pod] + delay


def _follow_jobs(jobs: dict[str, Job], moment: Moment) -> None:
    """A state has no phases or TTLs, so they are taken from the steps that set them."""
    verb, arguments = verb_of(moment.step)
    step = VERBS[verb].model_validate(arguments) if verb in _JOB_VERBS else None
    if isinstance(step, collector.CreateJob):
        jobs[step.job] = Job(step.job, step.job, step.ttl)
    elif isinstance(step, collector.RunJob):
        finished = whole_second(moment.time_ms)
        jobs[step.job] = Job(step.job, step.job, step.ttl, "Completed", finished)
    elif isinstance(step, collector.SetPhase) and step.job in jobs:
        stamp = None if step.at is None else whole_second(moment.time_ms + step.at)
        jobs[step.job] = replace(jobs[step.job], phase=step.phase, finished_at=stamp)
    elif isinstance(step, collector.SetTtl) and step.job in jobs:
        jobs[step.job] = replace(jobs[step.job], ttl=step.ttl)


def _objects(state: State, jobs: dict[str, Job]) -> Iterator[tuple[str, Whereabouts]]:
    for name in {**jobs, **state["objects"]}:
        if name not in state["objects"]:
            yield name, Whereabouts("gone", "gone")
        elif state["objects"][name] == "terminating":
            yield name, Whereabouts("terminating", "deleting")
        elif name in jobs:
            phase = jobs[name].phase
            yield name, Whereabouts("finished" if phase in FINISHED else "idle", phase)
        else:
            yield name, Whereabouts("idle", "kept")


def _deadlines(jobs: dict[str, Job]) -> Iterator[tuple[str, int]]:
    for name, job in jobs.items():
        try:
            due = deadline(job)
        except NoFinishTime:
            continue
        if due is not None:
            yield name, due
