"""Lays a timeline out: a column for each step, and a lane for each pod or Job.

Most steps take no time, so columns are not to scale. Only inside a wait does time run evenly.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from vcspec.base import Given, Lanes, Reply, Whereabouts
from vcspec.cases.writing import step_text, verb_of
from vcspec.runner.results import CaseResult, Moment
from vcspec.subjects import SUBJECTS
from vcspec_reference.clock import SECOND, whole_second

MAX_COLUMNS = 32
MAX_LANES = 12

_FIRST_COLUMNS = 8  # of a long timeline; the rest are its last
_MAX_EDGES = 12  # in one wait
_LETTER = 6.7  # the width of one, in timeline.css's font
_CELL, _WAIT, _GAP = 70, 48, 30


@dataclass(frozen=True)
class Frame:
    moment: Moment
    lanes: dict[str, Whereabouts]
    due: dict[str, int]  # when each object falls due
    steps: int = 1  # how many of a kind it stands for


@dataclass
class Column:
    x: float
    width: float
    verb: str
    detail: str = ""
    tooltip: str = ""
    time: str = ""  # at its end, if that is news
    wrong: bool = False


@dataclass
class Span:
    x: float
    width: float
    where: Whereabouts
    leaving: bool = False  # it moved at some point in this wait

    @property
    def label(self) -> str:
        return "" if self.leaving else _fit(self.where.words, self.width - 6)


@dataclass
class Lane:
    name: str
    spans: list[Span] = field(default_factory=list)
    marks: dict[int, float] = field(default_factory=dict)  # what fell due: its time, and its x
    pending: int | None = None  # what is still to fall due at the end

    @property
    def label(self) -> str:
        return _fit(self.name, 24 * _LETTER)

    def extend(self, span: Span) -> None:
        last = self.spans[-1] if self.spans else None
        alike = last and (last.where, last.leaving) == (span.where, span.leaving)
        if last and alike and last.x + last.width == span.x:
            last.width += span.width
        else:
            self.spans.append(span)


@dataclass
class Picture:
    lanes: list[Lane]
    hidden_lanes: int
    due_word: str
    left: float
    right: float
    columns: list[Column] = field(default_factory=list)
    edges: list[float] = field(default_factory=list)  # of backoff windows


def seconds(milliseconds: int) -> str:
    return f"{milliseconds / SECOND:.3f}".rstrip("0").rstrip(".") + " s"


def picture_of(result: CaseResult) -> Picture | None:
    failure = result.failure
    about = [*failure.expected, *failure.found] if failure else []
    # A large case keeps the state of only a few of its moments.
    timeline = [moment for moment in result.timeline if moment.state] or result.timeline
    return lay_out(result.subject, timeline, result.given, bool(failure), about)


def lay_out(
    subject: str, moments: Sequence[Moment], setting: object, wrong: bool, about: Iterable[str]
) -> Picture | None:
    """`wrong` marks the last step. Lanes named in the words `about` it are hidden last."""
    given = Given.model_validate(setting)
    follower = SUBJECTS[subject].lanes(given)
    shown = _worth_a_column(list(frames(moments, follower)), wrong)
    names = list(dict.fromkeys(name for frame in shown for name in frame.lanes))
    if not names:
        return None
    named = set(re.findall(r"[-\w/#]+", " ".join(about)))
    kept = set(sorted(names, key=lambda name: name not in named)[:MAX_LANES])
    lanes = [Lane(name) for name in names if name in kept]
    left = round(max(len(lane.label) for lane in lanes) * _LETTER + 14)
    picture = Picture(lanes, len(names) - len(lanes), follower.due_word, left, left)
    skipped = range(_FIRST_COLUMNS, len(shown) - MAX_COLUMNS + _FIRST_COLUMNS)
    before = Frame(moments[0].model_copy(update={"time_ms": given.start}), {}, {})
    for index, frame in enumerate(shown):
        if index not in skipped:
            _add_column(picture, before, frame, follower.marks_seconds)
        elif index == skipped[0]:
            left_out = f"{len(skipped)} steps are left out"
            picture.columns.append(Column(picture.right, _GAP, "…", tooltip=left_out))
            picture.right += _GAP
        before = frame
    picture.columns[-1].wrong = wrong
    for lane in lanes:
        due = before.due.get(lane.name, 0)
        lane.pending = due if due > before.moment.time_ms else None
    return picture


def frames(moments: Sequence[Moment], follower: Lanes) -> Iterator[Frame]:
    for moment in moments:
        reply: Reply = {"state": moment.state, "result": moment.result or {}}
        yield Frame(moment, *follower.follow(*verb_of(moment.step), moment.time_ms, reply))


def _worth_a_column(every: list[Frame], wrong: bool) -> list[Frame]:
    """Not an `expect` that was met and saw nothing new, and only the last of a range of names."""
    shown: list[Frame] = []
    for frame in every:
        last = shown[-1] if shown else None
        verb = verb_of(frame.moment.step)[0]
        if wrong and frame is every[-1]:
            shown.append(frame)
        elif last and _same_step(last.moment, frame.moment):
            shown[-1] = replace(frame, steps=last.steps + 1)
        elif verb != "expect" or (last and last.lanes != frame.lanes):
            shown.append(frame)
    return shown


def _same_step(one: Moment, other: Moment) -> bool:
    same_verb = verb_of(one.step)[0] == verb_of(other.step)[0]
    return same_verb and (one.number, one.time_ms) == (other.number, other.time_ms)


def _add_column(picture: Picture, before: Frame, frame: Frame, windows: bool) -> None:
    start, end = before.moment.time_ms, frame.moment.time_ms
    x, wait = picture.right, _WAIT if end > start else 0
    verb, arguments = verb_of(frame.moment.step)
    heading = f"{frame.moment.number} {verb}"
    cell = max(_CELL, round(len(heading) * _LETTER) + 10 - wait)

    def position(time: int) -> float:
        return round(x + wait * max(time - start, 0) / max(end - start, 1), 1)

    if isinstance(arguments, dict):
        arguments = next((value for value in arguments.values() if isinstance(value, str)), None)
    words = f"{frame.steps} times" if frame.steps > 1 else str(arguments or "")
    detail = _fit(words, wait + cell - 6)
    time = seconds(end) if wait or not picture.columns or picture.columns[-1].verb == "…" else ""
    picture.columns.append(
        Column(x, wait + cell, heading, detail, step_text(frame.moment.step), time)
    )
    picture.right += wait + cell
    if windows:
        edges = range(whole_second(start) + SECOND, end + 1, SECOND)
        picture.edges += map(position, edges if len(edges) <= _MAX_EDGES else ())
    for lane in picture.lanes:
        was, now = before.lanes.get(lane.name), frame.lanes.get(lane.name)
        if wait and was:
            lane.extend(Span(x, wait, was, leaving=was != now))
        if now:
            lane.extend(Span(x + wait, cell, now))
        old, new = before.due.get(lane.name), frame.due.get(lane.name)
        if old is not None and start < old <= end:
            lane.marks[old] = position(old)
        elif new is not None and new != old and new <= end:
            lane.marks.setdefault(new, x + wait)


def _fit(text: str, width: float) -> str:
    room = int(width / _LETTER)
    return text if len(text) <= room else text[: room - 1] + "…"
