"""Where two transcripts of the same steps part."""

from dataclasses import dataclass

from vcspec.cases.case import Scenario
from vcspec.engine.transcript import Transcript
from vcspec.errors import Died
from vcspec.subjects import SUBJECTS


@dataclass(frozen=True)
class Divergence:
    """Two transcripts that end with the step at which they differ."""

    expected: Transcript
    found: Transcript

    @classmethod
    def at(cls, index: int, expected: Transcript, found: Transcript) -> "Divergence":
        return cls(expected.head(index + 1), found.head(index + 1))

    @property
    def scenario(self) -> Scenario:
        return self.found.scenario

    @property
    def index(self) -> int:
        return len(self.found.steps) - 1

    @property
    def death(self) -> Died | None:
        return self.found.death or self.expected.death

    @property
    def parts(self) -> list[str]:
        return ["died"] if self.death else differing(self.index, self.expected, self.found)


def differing(index: int, expected: Transcript, found: Transcript) -> list[str]:
    """The parts of the state, and "result", in which two replies disagree where both must agree."""
    one, other = expected.replies[index], found.replies[index]
    if one == other:
        return []
    subject, step = SUBJECTS[found.subject], found.steps[index]
    ours, theirs = subject.essence(one["state"]), subject.essence(other["state"])
    parts = [
        part
        for part, value in ours.items()
        if part in theirs and value != theirs[part]
        if not subject.tolerates(step, part, ours, theirs)
    ]
    result, others = one.get("result", {}), other.get("result", {})
    unlike = any(result[key] != others[key] for key in result.keys() & others)
    return ["result", *parts] if unlike else parts


def first_divergence(expected: Transcript, found: Transcript, start: int = 0) -> Divergence | None:
    """One that has died differs once the other has had the time to die too, and still answers."""
    shorter, longer = sorted((expected, found), key=lambda side: len(side.replies))
    for index in range(start, len(shorter.replies)):
        if differing(index, expected, found):
            return Divergence.at(index, expected, found)
    if shorter.death:
        for index in range(len(shorter.replies), min(len(longer.replies), len(shorter.steps))):
            if not SUBJECTS[found.subject].is_unsettled(longer.steps[index]):
                return Divergence.at(index, expected, found)
    return None
