"""Draws the queue's state diagram from the table of a pod's moves."""

import math
from collections.abc import Iterator

from vcspec_reference.queue.moves import MOVES

Point = tuple[float, float]

_BOXES: dict[str, tuple[str, Point]] = {
    "active": ("activeQ", (110, 90)),
    "in_flight": ("in flight", (750, 90)),
    "backoff": ("backoffQ", (430, 265)),
    "parked": ("unschedulablePods", (430, 540)),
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
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 590" width="860" height="590">',
        f"<style>{_STYLE}</style>",
        '<marker id="tip" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7"'
        ' orient="auto"><path d="M0 0L8 4L0 8z" fill="#666"/></marker>',
        '<rect width="860" height="590" fill="#fff"/>',
    ]
    for (start, end), verbs in MOVES.items():
        if "outside" not in (start, end):
            parts += _arrow(_BOXES[start][1], _BOXES[end][1], verbs, (end, start) in MOVES)
    for place, (name, (x, y)) in _BOXES.items():
        parts += [
            f'<rect class="{place}" x="{x - _HALF_WIDTH}" y="{y - _HALF_HEIGHT}" rx="8"'
            f' width="{2 * _HALF_WIDTH}" height="{2 * _HALF_HEIGHT}"/>',
            f'<text class="name" x="{x}" y="{y - 12}">{name}</text>',
        ]
        doors = {"in": ("outside", place), "out": (place, "outside")}
        lines = [f"{way}: {', '.join(MOVES[move])}" for way, move in doors.items() if move in MOVES]
        parts += [f'<text x="{x}" y="{y + 6 + 16 * n}">{t}</text>' for n, t in enumerate(lines)]
    return "\n".join([*parts, "</svg>\n"])


def _arrow(start: Point, end: Point, verbs: tuple[str, ...], two_way: bool) -> Iterator[str]:
    """Where there is a move back as well, each bends to its own left."""
    length = math.dist(start, end)
    bend = (56 if two_way else 0) / length
    control = (
        (start[0] + end[0]) / 2 + (end[1] - start[1]) * bend,
        (start[1] + end[1]) / 2 - (end[0] - start[0]) * bend,
    )
    tail, tip = _rim(start, control), _rim(end, control)
    x, y = ((a + 2 * c + b) / 4 for a, c, b in zip(tail, control, tip, strict=True))
    points = [f"{px:.0f} {py:.0f}" for px, py in (tail, control, tip)]
    yield '<path class="move" d="M{}Q{} {}"/>'.format(*points)
    for row, verb in enumerate(verbs):
        baseline = y + 4 + 15 * (row - (len(verbs) - 1) / 2)
        yield f'<text class="verb" x="{x:.0f}" y="{baseline:.0f}">{verb}</text>'


def _rim(centre: Point, towards: Point) -> Point:
    dx, dy = towards[0] - centre[0], towards[1] - centre[1]
    scale = 1 / max(abs(dx) / (_HALF_WIDTH + 3), abs(dy) / (_HALF_HEIGHT + 3))
    return centre[0] + dx * scale, centre[1] + dy * scale
