"""Puts a case's steps to a target, and finds the expectations that it does not meet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from vcspec.base import Expect, Mismatch, Reply, Step
from vcspec.base.expect import strides
from vcspec.cases.case import Case, Scenario
from vcspec.cases.needs import duration
from vcspec.errors import Died
from vcspec.runner.results import Failure
from vcspec.subjects import SUBJECTS
from vcspec.targets.base import Target
from vcspec.targets.recording import Recorder, recording

Judge = Callable[[Step, Reply], Iterable[Mismatch]]

_SHOWN = 12  # whole states in the timeline of a large case


@dataclass(frozen=True)
class Unmet:
    index: int  # among the scenario's steps
    mismatches: list[Mismatch]

    def failure(self, case: Case) -> Failure:
        before = replace(case.scenario, steps=case.scenario.steps[: self.index + 1])
        return Failure(
            step=case.numbers[self.index],
            time_ms=before.given.start + duration(before),
            expected=[mismatch.expected for mismatch in self.mismatches],
            found=[mismatch.found for mismatch in self.mismatches],
        )


@dataclass
class Expectations:
    """What is found stays here even if the target then breaks down."""

    case: Case
    exact: Unmet | None = None  # the first
    core: list[Unmet] = field(default_factory=list)  # up to the first that no lateness can excuse
    replies: list[Reply] = field(default_factory=list)  # in a large case, most have no state

    def check_in_real_time(self, target: Target) -> None:
        """Such a target allows for lateness itself, and ends at the first one that is not met."""
        with target.session(self.case.scenario) as send:
            for index, step in enumerate(self.case.scenario.steps):
                self.replies.append(send(step))
                if mismatches := list(step.mismatches(self.replies[-1])):
                    self.exact = Unmet(index, mismatches)
                    return

    def check(self, recorder: Recorder) -> None:
        """Goes on to the last step whatever is found, so that the rules see them all."""
        scenario = self.case.scenario
        at_core = SUBJECTS[scenario.subject].core_mismatches
        shown = _shown(self.case) if len(scenario.steps) > 400 else set(range(len(scenario.steps)))
        watched = set(_watched(scenario))
        earlier: list[Reply] = []
        for index, step in enumerate(scenario.steps):
            if index in watched:
                earlier.append(recorder.look())
            reply = recorder.take(step)
            unmet = _unmet(self._as_written, step, reply, earlier)
            settled = self.core and not _only_late(self.core[-1])
            if unmet and not settled and (lenient := _unmet(at_core, step, reply, earlier)):
                self.core.append(Unmet(index, lenient))
                if len(self.core) <= _SHOWN:
                    shown.add(index)
            if unmet and not self.exact:
                self.exact = Unmet(index, unmet)
                shown.add(index)
            if index not in shown:
                reply = reply | {"state": {}}
            self.replies.append(reply)
            if isinstance(step, Expect):
                earlier.clear()

    def _as_written(self, step: Step, reply: Reply) -> Iterable[Mismatch]:
        """A case that the rules judge does not expect even what a verb does by default."""
        return step.mismatches(reply) if step.asserts() or not self.case.by_rules else ()

    def first_at_core(self, target: Target, late: int) -> Unmet | None:
        """Each that may be late is waited for in a run of its own. Waiting in the case's run would
        put off its later steps, and a right answer to them could then look early."""
        for unmet in self.core:
            if left := _still_unmet(unmet, self.case.scenario, target, late):
                return Unmet(unmet.index, left)
        return None


def first_failing_step(case: Case, target: Target) -> int | None:
    """The number in its file of the first step that is not met, or that the target dies at."""
    expectations, index = Expectations(case), None
    try:
        with recording(target, case.scenario, frozenset()) as recorder:
            expectations.check(recorder)
    except Died:
        index = len(expectations.replies)
    index = expectations.exact.index if expectations.exact else index
    return None if index is None else case.numbers[index]


def _unmet(judge: Judge, step: Step, reply: Reply, earlier: list[Reply]) -> list[Mismatch]:
    mismatches = list(judge(step, reply))
    met_before = mismatches and any(not list(judge(step, seen)) for seen in earlier)
    return [] if met_before else mismatches


def _only_late(unmet: Unmet) -> bool:
    return all(mismatch.may_be_late for mismatch in unmet.mismatches)


def _watched(scenario: Scenario) -> Iterator[int]:
    """The waits that a `within` was unfolded into."""
    for index, step in enumerate(scenario.steps):
        if isinstance(step, Expect):
            yield from range(index - len(strides(step.within)), index)


def _shown(case: Case) -> set[int]:
    """The last of each written step, for the first and the last few of them."""
    ends = sorted({number: index for index, number in enumerate(case.numbers)}.values())
    return {*ends[: _SHOWN // 2], *ends[-_SHOWN // 2 :]}


def _still_unmet(unmet: Unmet, scenario: Scenario, target: Target, late: int) -> list[Mismatch]:
    if not _only_late(unmet):
        return [mismatch for mismatch in unmet.mismatches if not mismatch.may_be_late]
    step, left = scenario.steps[unmet.index], unmet.mismatches
    at_core = SUBJECTS[scenario.subject].core_mismatches
    with recording(target, scenario, frozenset()) as recorder:
        for before in scenario.steps[: unmet.index]:
            if not isinstance(before, Expect):
                recorder.send(before)
        reply = recorder.send(step)
        for wait in strides(late):
            recorder.send(wait)
            still = {mismatch.expected for mismatch in at_core(step, reply | recorder.look())}
            if not (left := [mismatch for mismatch in left if mismatch.expected in still]):
                break
    return left
