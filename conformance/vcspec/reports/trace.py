"""What vcspec trace prints: each step, and each change at its instant."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from vcspec.base import Lanes, show
from vcspec.cases.writing import step_words
from vcspec.reports.timeline import Frame, frames
from vcspec.runner.trace import Trace
from vcspec.subjects import SUBJECTS
from vcspec.text import table


def render(traces: Sequence[Trace]) -> str:
    """With several, each has a column, and `!` marks the lines in which they differ."""
    columns = [_lines(trace) for trace in traces]
    rows = [["", *(trace.target for trace in traces)]] if len(traces) > 1 else []
    for number, time in sorted({key for column in columns for key in column}):
        for first, *others in zip_longest(*(c[number, time] for c in columns), fillvalue=""):
            mark = "!" * any(other != first for other in others)
            rows.append([mark, f"{time / 1000:.3f} {first}", *others])
    return table(rows if len(traces) > 1 else [row[1:] for row in rows])


def _lines(trace: Trace) -> dict[tuple[int, int], list[str]]:
    """By the number of the step, and the time."""
    seen, lines = trace.transcript, defaultdict[tuple[int, int], list[str]](list)
    lanes = SUBJECTS[seen.subject].lanes(seen.given)
    every = list(frames(trace.moments, lanes))
    for step, before, frame in zip(seen.steps, [None, *every], every, strict=False):
        moment, waited = frame.moment, step.duration()
        told, own = lines[moment.number, moment.time_ms], step.verb not in ("advance", "expect")
        told += [step_words(moment.step) + f" => {show(moment.result)}" * bool(moment.result)] * own
        vague = f" (within the last {waited} ms)" * (waited > 1)
        told += ("  " * own + line + vague for line in _changes(before, frame, lanes, not own))
    if seen.death:
        lines[trace.numbers[len(every)], seen.time_after(len(every))].append(f"a {seen.death.how}")
    return lines


def _changes(before: Frame | None, frame: Frame, lanes: Lanes, by_time: bool) -> Iterator[str]:
    was, due, state = (before.lanes, before.due, before.moment.state) if before else ({}, {}, {})
    for name in {**was, **frame.lanes}:
        old, new = (side[name].words if name in side else "outside" for side in (was, frame.lanes))
        if old != new:
            reason = by_time and lanes.reasons.get(old)
            yield f"{name} {old} → {new}" + f": {reason}" * bool(reason)
        if frame.due.get(name) not in (None, due.get(name)):
            yield f"{name}'s {lanes.due_word} is at {frame.due[name] / 1000:.3f}"
    for part in lanes.also_told:
        for name, value in frame.moment.state.get(part, {}).items():
            if value != state.get(part, {}).get(name):
                yield f"{part} of {name}: {show(value)}"
