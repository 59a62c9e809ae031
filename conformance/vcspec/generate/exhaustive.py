"""vcspec fuzz --exhaustive: every short scenario, with the model's equal states merged."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from vcspec.base import Space
from vcspec.cases.case import Scenario
from vcspec.engine.lockstep import Lockstep
from vcspec.engine.play import playing
from vcspec.engine.transcript import Transcript
from vcspec.engine.workers import Jobs, Mapper, workers
from vcspec.generate.search import Coverage, Findings, Search
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target

MAX_DEPTH = 9
PAIR_DEPTH = 5  # unless more is asked for: each further step takes about six times as long

_Taken = dict[int, bytes | None]  # from one state: the one that each move leads to, if another


@dataclass(frozen=True)
class _State:
    subject: str
    space: Space
    path: bytes  # the first moves that led to it, by their numbers


def search_all(
    search: Search,
    depth: int,
    pair_depth: int,
    on_progress: Callable[[Coverage], None] = lambda coverage: None,
    jobs: Jobs | None = None,
) -> Findings:
    """One depth at a time in all subjects, so that the first finding is a short one."""
    findings = Findings(covered=(covered := []))
    for name, subject in SUBJECTS.items():
        if subject.space is None:
            continue
        if lacking := subject.moves.needs - search.offers(name):
            findings.left_out[name] = lacking
            continue
        settings = list(subject.space.settings(search.offers(name)))
        goals = {1: depth, 2: pair_depth} if subject.space.deep else {2: pair_depth}
        for objects, goal in goals.items():
            covered.append(Coverage(name, [subject.space(s, objects) for s in settings], goal))
    with workers(partial(_expand, search), search.target, jobs) as expand:
        deepening = [_deepen(search, expand, each, findings, on_progress) for each in covered]
        for _ in range(max(depth, pair_depth)):
            for search_one in deepening:
                if not findings.finding:
                    next(search_one, None)
    return findings


def _deepen(
    search: Search,
    expand: Mapper[_State, tuple[_Taken, Findings]],
    coverage: Coverage,
    findings: Findings,
    on_progress: Callable[[Coverage], None],
) -> Iterator[None]:
    """Goes one step deeper each time."""
    subject = coverage.subject
    frontier = [_State(subject, space, b"") for space in coverage.spaces]
    seen = {id(state.space): {_Run(search, state).situation()} for state in frontier}
    coverage.states = len(frontier)
    while coverage.depth < coverage.goal:
        states, frontier = frontier, []
        for state, (taken, found) in zip(states, expand(states), strict=True):
            findings.add(found)
            coverage.transitions += len(taken)
            moves = state.space.moves
            coverage.moves.update(moves[move][0] for move in taken)
            for move, situation in taken.items():
                if situation and situation not in seen[id(state.space)]:
                    seen[id(state.space)].add(situation)
                    coverage.states += 1
                    if coverage.depth + 1 < coverage.goal:
                        path = state.path + bytes([move])
                        frontier.append(_State(subject, state.space, path))
            on_progress(coverage)
            if findings.finding:
                return
        coverage.depth += 1
        yield


class _Run:
    """The model in a state, from which it can go on."""

    def __init__(self, search: Search, state: _State) -> None:
        self._space, self._moves = state.space, state.space.moves
        self._offers = search.offers(state.subject)
        blank = search.blank(Scenario(state.subject, state.space.given, ()))
        self._lockstep = Lockstep(blank, search.terms.traits, generated=True)
        self.transcript = self._lockstep.transcript
        for move in state.path:
            if not self.take(move):
                raise AssertionError(f"two unlike states of the {state.subject} were merged")

    def take(self, move: int) -> bool:
        lockstep, number = self._lockstep, len(self.transcript.steps) + 1
        step = self._space.step(self._moves[move], lockstep.model.adapter, number)
        return step is not None and self._offers.issuperset(step.needs()) and lockstep.take(step)

    def situation(self) -> bytes:
        whole = repr(self._space.situation(self._lockstep.model.adapter))
        return hashlib.blake2b(whole.encode(), digest_size=16).digest()


def _expand(search: Search, target: Target, state: _State) -> tuple[_Taken, Findings]:
    """Moves that leave the state as it is share a scenario with the next one that does not."""
    search = replace(search, target=target)
    taken: _Taken = {}
    findings, left = Findings(), deque(range(len(state.space.moves)))
    run = _Run(search, state)
    here = run.situation()
    if state.path:  # with its closing steps; that counts as no further scenario
        closed = search.retraced(run.transcript.scenario)
        findings.add(replace(closed, scenarios=0, steps=Counter()))
    while left and not findings.finding:
        while left and not run.transcript.death:
            if run.take(move := left.popleft()):
                taken[move] = None
                if not run.transcript.death and (there := run.situation()) != here:
                    taken[move] = there
                    break
        if len(run.transcript.steps) > len(state.path):
            findings.add(_judged(search, run.transcript))
        if left:
            run = _Run(search, state)
    return taken, findings


def _judged(search: Search, model: Transcript) -> Findings:
    if search.level == "core":
        return search.retraced(model.scenario)
    with playing(search.target, search.blank(model.scenario)) as player:
        return search.compared(player, model)
