"""A case, ready to run."""

from dataclasses import dataclass, field
from pathlib import Path

from vcspec.base import Given, Step
from vcspec_reference.profiles import Trait


@dataclass(frozen=True)
class Scenario:
    """What is done to a target, whether written or generated."""

    subject: str
    given: Given
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Case:
    id: str
    title: str
    covers: tuple[str, ...]
    scenario: Scenario
    numbers: tuple[int, ...]  # of each step in the file: `repeat` and ranges make many of one
    path: Path
    selector: str  # what `vcspec run` takes to run it again
    when: dict[Trait, bool] = field(default_factory=dict)
    lines: tuple[int, ...] = (1,)  # in the file: where it begins, and then each step by its number
    by_rules: bool = False

    def number_of(self, index: int) -> int:
        """In the file, of the step at this index. Closing steps count as the last one."""
        return self.numbers[min(index, len(self.numbers) - 1)]
