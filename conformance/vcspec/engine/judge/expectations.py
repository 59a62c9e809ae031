"""The expectations of a case that a transcript does not meet."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from vcspec.base import Expect, Mismatch, Reply
from vcspec.base.expect import strides
from vcspec.cases.case import Scenario
from vcspec.engine.transcript import Transcript


@dataclass(frozen=True, eq=False)
class Unmet:
    transcript: Transcript
    index: int
    mismatches: list[Mismatch]
    check: Callable[[Transcript], list[Mismatch]]  # which found them

    @property
    def found(self) -> list[str]:
        return [mismatch.found for mismatch in self.mismatches]

    def recurs_in(self, other: Transcript) -> bool:
        theirs = self.check(other)
        if self.transcript.real_time:  # where counts and reasons differ
            return {m.expected for m in self.mismatches} <= {m.expected for m in theirs}
        return self.found == [mismatch.found for mismatch in theirs]

    def could_recur_in(self, other: Transcript) -> bool:
        """All that is overdue here is there too. What came in its place is a matter of chance."""
        ours, theirs = self.mismatches, self.check(other)
        here = {m.expected for m in ours if m.may_be_late and not m.too_many}
        there = {m.expected for m in theirs if m.may_be_late and not m.too_many}
        return bool(here) and here <= there and len(ours) - len(here) <= len(theirs) - len(there)


def unmet_expectations(transcript: Transcript, by_rules: bool = False) -> list[Unmet]:
    """A case that the rules judge does not expect even what a verb does by default."""
    own = transcript.steps[: transcript.closing_from]
    asked = (index for index, step in enumerate(own) if step.asserts() or not by_rules)
    checks = ((index, partial(_mismatches, index)) for index in asked)
    return [
        Unmet(transcript, i, found, check) for i, check in checks if (found := check(transcript))
    ]


def first_at_core(unmet: Iterable[Unmet], play: Callable[[Scenario], Transcript]) -> Unmet | None:
    """What may be late is waited for in a scenario of its own. Waiting in the case would put off
    its later steps, and a right answer to them could then look early."""
    for each in unmet:
        transcript, index = each.transcript, each.index
        if transcript.real_time:  # it has been waited for
            return each
        check = partial(_not_merely_late, index)
        if not check(transcript) and _mismatches(index, transcript, core=True):
            steps = (*transcript.steps[: index + 1], *strides(transcript.terms.late))
            transcript = play(replace(transcript.scenario, steps=steps))
            check = partial(_never_met, index)
        if left := check(transcript):
            return Unmet(transcript, index, left, check)
    return None


def _mismatches(index: int, transcript: Transcript, core: bool = False) -> list[Mismatch]:
    if index >= len(transcript.replies):
        return []
    step = transcript.steps[index]
    reading = step.core_mismatches if core else step.mismatches
    found = list(reading(transcript.replies[index]))
    met_before = found and any(not any(reading(r)) for r in _within(index, transcript))
    return [] if met_before else found


def _within(index: int, transcript: Transcript) -> Iterator[Reply]:
    """The state before each of the waits that a `within` was unfolded into."""
    step = transcript.steps[index]
    if isinstance(step, Expect) and not transcript.real_time:
        for wait in range(index - len(strides(step.within)), index):
            yield {"state": transcript.replies[wait - 1]["state"] if wait else transcript.first}


def _not_merely_late(index: int, transcript: Transcript) -> list[Mismatch]:
    return [m for m in _mismatches(index, transcript, core=True) if not m.may_be_late]


def _never_met(index: int, transcript: Transcript) -> list[Mismatch]:
    """Neither at the step, nor after any of the waits that follow it."""
    left, step = _mismatches(index, transcript, core=True), transcript.steps[index]
    for later in transcript.replies[index + 1 :]:
        reply = transcript.replies[index] | {"state": later["state"]}
        still = {mismatch.expected for mismatch in step.core_mismatches(reply)}
        left = [mismatch for mismatch in left if mismatch.expected in still]
    return left
