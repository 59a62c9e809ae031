"""Draws the queue's state diagram from the table of a pod's moves."""

import math
from collections.abc import Iterator

import yaml

from vcspec.resources import SPEC

Point = tuple[float, float]

_BOXES: dict[str, tuple[str, Point]] = {
    "active": ("activeQ", (110, 110)),
    "in_flight": ("in flight", (990, 110)),
    "backoff": ("backoffQ", (550, 340)),
    "parked": ("unschedulablePods", (550, 690)),
}
# How far an arrow bends to its own left, so that no label lies on another arrow.
_BENDS = {
    ("active", "in_flight"): 90,
    ("in_flight", "backoff"): 110,
    ("in_flight", "parked"): 260,
    ("backoff", "parked"): 170,
    ("parked", "active"): 260,
    ("parked", "backoff"): 170,
}
_HALF_WIDTH, _HALF_HEIGHT = 88, 32
_STYLE = """
text { font: 13px sans-serif; text-anchor: middle; fill: #222 }
.name { font-weight: bold; font-size: 15px }
.verb { paint-order: stroke; stroke: #fff; stroke-width: 6px; stroke-linejoin: round }
.move { fill: none; stroke: #666; stroke-width: 1.4; marker-end: url(#tip) }
.active { fill: #9be0ad } .backoff { fill: #ffd277 }
.in_flight { fill: #a3cdff } .parked { fill: #d3bff5 }
"""


def draw() -> str:
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1100 740" width="1100" height="740">',
        f"<style>{_STYLE}</style>",
        '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7"'
        ' orient="auto"><path d="M0 0L8 4L0 8z" fill="#666"/></marker>',
        '<rect width="1100" height="740" fill="#fff"/>',
    ]
    moves = yaml.safe_load((SPEC / "queue-moves.yaml").read_text("utf-8"))
    for start, end in [(a, b) for a in _BOXES for b in moves[a] if b in _BOXES]:
        label = "\n".join(f"{verbs}: {when}" for verbs, when in moves[start][end].items())
        bend = _BENDS.get((start, end), 0)
        parts += _arrow(_BOXES[start][1], _BOXES[end][1], label.splitlines(), bend)
    for place, (name, (x, y)) in _BOXES.items():
        parts += [
            f'<rect class="{place}" x="{x - _HALF_WIDTH}" y="{y - _HALF_HEIGHT}" rx="8"'
            f' width="{2 * _HALF_WIDTH}" height="{2 * _HALF_HEIGHT}"/>',
            f'<text class="name" x="{x}" y="{y - 12}">{name}</text>',
        ]
        doors = {"in": moves["outside"].get(place), "out": moves[place].get("outside")}
        lines = [f"{way}: {', '.join(verbs)}" for way, verbs in doors.items() if verbs]
        parts += [f'<text x="{x}" y="{y + 6 + 16 * n}">{t}</text>' for n, t in enumerate(lines)]
    return "\n".join([*parts, "</svg>\n"])


def _arrow(start: Point, end: Point, label: list[str], sideways: int) -> Iterator[str]:
    bend = sideways / math.dist(start, end)
    control = (
        (start[0] + end[0]) / 2 + (end[1] - start[1]) * bend,
        (start[1] + end[1]) / 2 - (end[0] - start[0]) * bend,
    )
    tail, tip = _rim(start, control), _rim(end, control)
    x, y = ((a + 2 * c + b) / 4 for a, c, b in zip(tail, control, tip, strict=True))
    points = [f"{px:.0f} {py:.0f}" for px, py in (tail, control, tip)]
    yield '<path class="move" d="M{}Q{} {}"/>'.format(*points)
    for row, line in enumerate(label):
        baseline = y + 4 + 15 * (row - (len(label) - 1) / 2)
        yield f'<text class="verb" x="{x:.0f}" y="{baseline:.0f}">{line}</text>'


def _rim(centre: Point, towards: Point) -> Point:
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = 1 / max(abs(dx) / (_HALF_WIDTH + 3), abs(dy) / (_HALF_HEIGHT + 3))
    return centre[0] + dx * scale, centre[1] + dy * scale
