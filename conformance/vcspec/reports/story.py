"""The steps of a case up to where it went wrong, so that nobody has to open it."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from vcspec.base.values import parse_duration
from vcspec.cases.writing import step_words, verb_of
from vcspec.runner.results import BrokenRule, CaseResult, Moment
from vcspec.text import one_line

_WIDTH = 88  # of the steps on one line
_LONGEST = 300  # of one step, expectation or finding
_LINES = 30
_MISMATCHES = 5

_Row = tuple[int, str]  # a time, and what happened then


def story(result: CaseResult) -> list[str]:
    moments, ending = result.timeline, []
    if failure := result.failure:
        pairs = list(zip(failure.expected, failure.found, strict=True))
        ending = [
            (failure.time_ms, _pointing(f"expect {expected}", f"found {found}"))
            for expected, found in pairs[:_MISMATCHES]
        ]
        if len(pairs) > _MISMATCHES:
            ending.append((failure.time_ms, f"and {len(pairs) - _MISMATCHES} more"))
    elif (breach := result.telling_breach) and breach.closing:
        ending = [*_rows(_closing(breach)), (breach.time_ms, _pointing("in the end", breach.why))]
    elif breach:
        *moments, last = (
            m for m in moments if (m.number, m.time_ms) <= (breach.step, breach.time_ms)
        )
        ending = [(breach.time_ms, _pointing(step_words(last.step), breach.why))]
    rows = [*_rows(moments), *ending]
    lines = [_short(step_words({"given": result.given}))] if result.given and rows else []
    if len(rows) > _LINES:
        lines.append(f"({len(rows) - _LINES} earlier lines are left out)")
    times = [f"{time / 1000:.3f}" for time, _ in rows[-_LINES:]]
    width = max(map(len, times), default=0)
    return lines + [
        f"{time if time != before else '':>{width}}  {text}"
        for time, before, (_, text) in zip(times, ["", *times], rows[-_LINES:], strict=False)
    ]


def _closing(breach: BrokenRule) -> Iterator[Moment]:
    """The steps that followed the case's own, numbered so that a run of one verb counts as one."""
    steps = [verb_of(step) for step in breach.closing]
    waits = [parse_duration(by) if verb == "advance" else 0 for verb, by in steps]
    now, number = breach.time_ms - sum(waits), 0
    yield Moment(number=number, time_ms=now, step="(the case ends)", state={})
    for index, step in enumerate(breach.closing):
        now += waits[index]
        number += not index or steps[index][0] != steps[index - 1][0]
        yield Moment(number=number, time_ms=now, step=step, state={})


def _rows(moments: Iterable[Moment]) -> Iterator[_Row]:
    """Waits show in the times, and an expectation that was met did nothing."""
    acts = (m for m in moments if verb_of(m.step)[0] not in ("advance", "expect"))
    for time, at_once in groupby(acts, lambda moment: moment.time_ms):
        line = ""
        for _, of_one_step in groupby(at_once, lambda moment: moment.number):
            texts = [_short(step_words(moment.step)) for moment in of_one_step]
            if len(texts) > 6:
                texts[2:-1] = [f"({len(texts) - 3} more)"]
            for text in texts:
                if line and len(line) + len(text) > _WIDTH:
                    yield time, line
                    line = ""
                line += f"; {text}" if line else text
        yield time, line


def _pointing(step: str, finding: str) -> str:
    return f"{_short(step)}      <-- {_short(finding)}"


def _short(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST else text[:_LONGEST] + "...")
