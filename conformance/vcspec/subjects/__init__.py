"""The subjects. The rest of vcspec reaches them only through these tables."""

from typing import Any

from vcspec.base import Expect, Step, Subject, verbs_in
from vcspec.base import verbs as shared
from vcspec.subjects import admission, collector, queue, scheduler

# A case whose steps fit several is of the first.
_ALL: list[Subject[Any]] = [
    queue.Queue(),
    collector.Collector(),
    admission.Admission(),
    scheduler.Scheduler(),
]
SUBJECTS = {subject.name: subject for subject in _ALL}

# A file does not name its subject, so `expect` is read with every key until that is known.
_expects = tuple(subject.expect for subject in reversed(_ALL) if subject.expect.keys)
_written = type("Expect", _expects, {"__doc__": Expect.__doc__, "__module__": __name__})

VERBS: dict[str, type[Step]] = {step.verb: step for step in verbs_in(shared)}
VERBS |= {Expect.verb: _written}
VERBS |= {verb: step for s in _ALL for verb, step in s.verbs.items() if verb not in VERBS}
