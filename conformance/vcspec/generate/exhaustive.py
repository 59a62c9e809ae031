"""vcspec fuzz --exhaustive: every short scenario, with the model's equal states merged."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from vcspec.base import Space
from vcspec.cases.case import Scenario
from vcspec.generate import findings as judge
from vcspec.generate.findings import Finding, Findings
from vcspec.generate.guarantees import Search
from vcspec.generate.lockstep import Lockstep, answering
from vcspec.generate.workers import Jobs, Workers, workers
from vcspec.requirements import Level
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec_reference.profiles import Profile
from vcspec_reference.rules.history import DEFAULT_LATE

MAX_DEPTH = 9
PAIR_DEPTH = 5  # unless more is asked for: each further step takes about six times as long


@dataclass
class Coverage:
    """Of one subject and number of objects, in all its settings."""

    subject: str
    spaces: list[Space]
    goal: int
    depth: int = 0  # the steps to which every sequence has been tried
    states: int = 0
    transitions: int = 0
    moves: set[str] = field(default_factory=set)  # those that were ever taken


@dataclass(frozen=True)
class _State:
    level: Level
    subject: str
    space: Space
    path: bytes  # the first moves that led to it, by their numbers


@dataclass
class _Expansion:
    """What comes of each move from one state."""

    moves: list[int] = field(default_factory=list)
    successors: list[tuple[int, bytes]] = field(default_factory=list)  # by move, if it is another
    scenarios: int = 0
    steps: int = 0
    finding: Finding | None = None


def search_all(
    target: Target,
    profile: Profile,
    depth: int,
    pair_depth: int,
    on_progress: Callable[[Coverage], None] = lambda coverage: None,
    level: Level = "exact",
    late: int = DEFAULT_LATE,
    jobs: Jobs | None = None,
) -> tuple[Findings, list[Coverage]]:
    """One depth at a time in all subjects, so that the first finding is a short one."""
    findings, search, covered = Findings(), Search.of(target, profile, late), []
    for name, subject in SUBJECTS.items():
        if subject.space is None:
            continue
        if lacking := subject.moves.needs - search.offers(name):
            findings.left_out[name] = sorted(lacking) if name in target.info.offers else []
            continue
        settings = list(subject.space.settings(search.offers(name)))
        goals = {1: depth, 2: pair_depth} if subject.space.deep else {2: pair_depth}
        for objects, goal in goals.items():
            covered.append(Coverage(name, [subject.space(s, objects) for s in settings], goal))
    with workers(search, jobs) as team:
        deepening = [_deepen(team, level, each, findings, on_progress) for each in covered]
        for _ in range(max(depth, pair_depth)):
            for search_one in deepening:
                if not findings.finding:
                    next(search_one, None)
    if findings.finding:
        findings.finding = judge.minimal(search, findings.finding)
    return findings, covered


def _deepen(
    team: Workers,
    level: Level,
    coverage: Coverage,
    findings: Findings,
    on_progress: Callable[[Coverage], None],
) -> Iterator[None]:
    """Goes one step deeper each time."""
    subject, search = coverage.subject, team.search
    frontier = [_State(level, subject, space, b"") for space in coverage.spaces]
    seen = {id(state.space): {_Run(search, state).situation()} for state in frontier}
    coverage.states = len(frontier)
    while coverage.depth < coverage.goal:
        states, frontier = frontier, []
        for state, expansion in zip(states, team.map(_expand, states), strict=True):
            findings.scenarios += expansion.scenarios
            findings.steps[subject] += expansion.steps
            findings.finding = expansion.finding
            coverage.transitions += len(expansion.moves)
            moves = state.space.moves
            coverage.moves.update(moves[move][0] for move in expansion.moves)
            for move, situation in expansion.successors:
                if situation not in seen[id(state.space)]:
                    seen[id(state.space)].add(situation)
                    coverage.states += 1
                    if coverage.depth + 1 < coverage.goal:
                        path = state.path + bytes([move])
                        frontier.append(_State(level, subject, state.space, path))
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
        self.lockstep = Lockstep(state.subject, state.space.given, search.all_traits)
        self.lockstep.keep_to_rules()
        for move in state.path:
            if not self.take(move):
                raise AssertionError(
                    f"a state of the {state.subject} was merged with an unlike one"
                )

    def take(self, move: int) -> bool:
        lockstep = self.lockstep
        step = self._space.step(self._moves[move], lockstep.model.adapter, len(lockstep.steps) + 1)
        return step is not None and self._offers.issuperset(step.needs()) and lockstep.take(step)

    def situation(self) -> bytes:
        whole = repr(self._space.situation(self.lockstep.model.adapter))
        return hashlib.blake2b(whole.encode(), digest_size=16).digest()


def _expand(search: Search, state: _State) -> _Expansion:
    """Moves that leave the state as it is share a scenario with the next one that does not."""
    expansion, left = _Expansion(), deque(range(len(state.space.moves)))
    run = _Run(search, state)
    here = run.situation()
    expansion.finding = _in_the_end(search, run.lockstep.scenario)
    while left and not expansion.finding:
        while left and not run.lockstep.last_word:
            if run.take(move := left.popleft()):
                expansion.moves.append(move)
                if not run.lockstep.last_word and (there := run.situation()) != here:
                    expansion.successors.append((move, there))
                    break
        if len(run.lockstep.steps) > len(state.path):
            expansion.scenarios += 1
            expansion.steps += len(run.lockstep.steps)
            expansion.finding = _judge(search, state.level, run.lockstep)
        if left:
            run = _Run(search, state)
    return expansion


def _judge(search: Search, level: Level, lockstep: Lockstep) -> Finding | None:
    if level == "core":
        return _in_the_end(search, lockstep.scenario)
    beside = judge.BesideTheModel(search)
    with answering(search.target, lockstep.scenario) as lockstep.answers:
        lockstep.catch_up(beside.meanwhile)
    return beside.finding(lockstep)


def _in_the_end(search: Search, scenario: Scenario) -> Finding | None:
    """By the rules alone, with the closing steps."""
    return judge.by_the_rules(search, search.retrace(scenario)) if scenario.steps else None
