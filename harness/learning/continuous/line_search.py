"""The line search of Moré and Thuente (1994), at the settings that L-BFGS-B uses.

A point on the line is a step, the function's value there, and its slope.
"""

from __future__ import annotations

import math

from harness.learning.compiling import helper

Point = tuple[float, float, float]
Search = tuple[Point, Point, bool, bool, float, float, float, float]
"""The best point, the interval's other end, whether they enclose a minimum, whether the value has
yet to fall enough, the limits on the next step, and the interval's last two widths."""

_DECREASE, _CURVATURE, _NARROW = 1e-3, 0.9, 0.1


@helper
def begin(start: Point, step: float, longest: float) -> Search:
    return start, start, False, True, 0.0, 5 * step, longest, 2 * longest


@helper
def advance(search: Search, start: Point, trial: Point, longest: float) -> tuple[Search, float]:
    """The search after a trial, and the next step to try: negative if the trial is accepted."""
    best, other, enclosed, early, low, high, width, older_width = search
    step, value, slope = trial
    wanted = _DECREASE * start[2]
    enough = value <= start[1] + step * wanted
    if (
        (enough and abs(slope) <= -_CURVATURE * start[2])
        or (enclosed and (step <= low or step >= high or high - low <= _NARROW * high))
        or (step == longest and enough and slope <= wanted)
        or (step == 0 and (not enough or slope >= wanted))
    ):
        return search, -1.0
    early = early and not (enough and slope >= 0)
    tilt = wanted if early and value <= best[1] and not enough else 0.0
    x, y, t = _tilted(best, tilt), _tilted(other, tilt), _tilted(trial, tilt)
    step = _interpolate(x, y, t, enclosed, low, high)
    if t[1] > x[1]:
        other, enclosed = trial, True
    elif t[2] * x[2] < 0:
        best, other, enclosed = trial, best, True
    else:
        best = trial
    if enclosed:
        if abs(other[0] - best[0]) >= 0.66 * older_width:
            step = best[0] + (other[0] - best[0]) / 2
        width, older_width = abs(other[0] - best[0]), width
        low, high = min(best[0], other[0]), max(best[0], other[0])
    else:
        low, high = step + 1.1 * (step - best[0]), step + 4 * (step - best[0])
    step = min(max(step, 0.0), longest)
    if enclosed and (step <= low or step >= high or high - low <= _NARROW * high):
        step = best[0]
    return (best, other, enclosed, early, low, high, width, older_width), step


@helper
def _tilted(point: Point, tilt: float) -> Point:
    return point[0], point[1] - point[0] * tilt, point[2] - tilt


@helper
def _interpolate(
    best: Point, other: Point, trial: Point, enclosed: bool, low: float, high: float
) -> float:
    (origin, least, descent), (step, value, slope) = best, trial
    if value > least:
        cubic = origin + _cubic(best, trial)[0] * (step - origin)
        span = step - origin
        quadratic = origin + descent / ((least - value) / span + descent) / 2 * span
        return cubic if abs(cubic - origin) < abs(quadratic - origin) else (cubic + quadratic) / 2
    limit = high if step > origin else low
    if slope * descent >= 0 and abs(slope) >= abs(descent):
        return step + _cubic(trial, other)[0] * (other[0] - step) if enclosed else limit
    share, turns = _cubic(trial, best)
    cubic = step + share * (origin - step)
    secant = step + slope / (slope - descent) * (origin - step)
    if slope * descent < 0:
        return cubic if abs(cubic - step) > abs(secant - step) else secant
    if not (share < 0 and turns):
        cubic = limit
    if not enclosed:
        return max(low, min(high, cubic if abs(cubic - step) > abs(secant - step) else secant))
    nearer = cubic if abs(cubic - step) < abs(secant - step) else secant
    limit = step + 0.66 * (other[0] - step)
    return min(limit, nearer) if step > origin else max(limit, nearer)


@helper
def _cubic(a: Point, b: Point) -> tuple[float, bool]:
    """How far from a towards b the cubic through both is least, and whether it has a minimum."""
    theta = 3 * (a[1] - b[1]) / (b[0] - a[0]) + a[2] + b[2]
    scale = max(abs(theta), abs(a[2]), abs(b[2]))
    square = (theta / scale) * (theta / scale) - (a[2] / scale) * (b[2] / scale)
    gamma = math.copysign(scale * math.sqrt(max(square, 0.0)), b[0] - a[0])
    return (gamma - a[2] + theta) / (gamma - a[2] + gamma + b[2]), gamma != 0
