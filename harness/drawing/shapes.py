"""The SVG of a node, of an edge and of a whole picture. Names are escaped."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterable
from html import escape
from itertools import pairwise
from math import hypot

from harness.drawing.layered_layout import Point

_LINE, _LETTER, _PADDING, _ARROW = 16, 7.4, 9, 9


def canvas(title: str, size: Point, shapes: Iterable[str]) -> str:
    width, height = size
    return (
        f'<svg class="graph" role="img" aria-label="{escape(title)}" width="{width:.0f}" '
        f'height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}">{"".join(shapes)}</svg>'
    )


def box(name: str, centre: Point) -> str:
    (x, y), (w, h) = centre, box_size(name)
    shape = f'<rect x="{x - w / 2:.1f}" y="{y - h / 2:.1f}" width="{w:.1f}" height="{h:.0f}"'
    text = "".join(
        f'<text x="{x:.1f}" y="{y - h / 2 + 2.5 + _LINE * row:.1f}">{escape(line)}</text>'
        for row, line in enumerate(_wrapped(name), 1)
    )
    return f'{shape} rx="6"/>{text}'


def box_size(name: str) -> Point:
    lines = _wrapped(name)
    return max(map(_width, lines)) + 2 * _PADDING, len(lines) * _LINE + 12.0


def _wrapped(name: str) -> list[str]:
    return textwrap.wrap(name, 18, max_lines=4, placeholder="…") or [""]


def _width(text: str) -> float:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return _LETTER * (len(text) + 0.8 * wide + 0.25 * sum(map(str.isupper, text)))


def group(classes: list[str], title: str, body: str) -> str:
    names = escape(" ".join(filter(None, classes)))
    return f'<g class="{names}"><title>{escape(title)}</title>{body}</g>'


def curve(points: list[Point], directed: bool) -> str:
    """A curve through `points` that is upright at each of them, and its arrowhead."""
    (x, y), head = points[-1], ""
    if directed:
        dx, dy = (x - points[-2][0]) / 6, y - points[-2][1]
        dx, dy = (_ARROW * part / (hypot(dx, dy) or 1) for part in (dx, dy))
        corners = [(x, y), *((x - dx + s * dy, y - dy - s * dx) for s in (0.45, -0.45))]
        head = f'<polygon points="{" ".join(f"{a:.1f},{b:.1f}" for a, b in corners)}"/>'
        points = [*points[:-1], (x - dx, y - dy)]
    course = f"M{points[0][0]:.1f},{points[0][1]:.1f}"
    if len(points) == 3 and points[1][1] > max(points[0][1], y):  # It joins two nodes of one row.
        (x0, y0), (_, lowest), (x1, y1) = points
        pull = y0 + (lowest - y0) * 4 / 3
        course += f"C{x0:.1f},{pull:.1f} {x1 - (x1 - x0) / 12:.1f},{pull:.1f} {x1:.1f},{y1:.1f}"
        return f'<path d="{course}"/>{head}'
    for (x0, y0), (x1, y1) in pairwise(points):
        middle = (y0 + y1) / 2
        lean = (x1 - x0) / 12 if directed and (x1, y1) == points[-1] else 0
        course += f"C{x0:.1f},{middle:.1f} {x1 - lean:.1f},{middle:.1f} {x1:.1f},{y1:.1f}"
    return f'<path d="{course}"/>{head}'
