"""The tolerance for a rate, which the ratio rule narrows where the rate is low."""

from __future__ import annotations

from harness.audit.estimators.measured import Measured
from harness.audit.request import Rules

_OUTER_QUARTERS = 2.5
"""How many standard deviations lie between the means of a quantity's top and bottom quarters."""


def rate_limits(
    rate: float, effect: Measured, deviation: float, rules: Rules, *, rarer: bool, grouped: bool
) -> tuple[tuple[float, float], float | None]:
    """The limits of an `effect` on a group's `rate`, in units of `deviation`, and its ratio.

    The rule holds for the rarer state: the one that `rate` counts if `rarer`, or else the other.
    Where S is a quantity and not `grouped`, it holds between its outer quarters.
    """
    span = deviation * (1 if grouped else _OUTER_QUARTERS)
    change = effect.estimate * span * (1 if rarer else -1)
    rate = (rate if rarer else 1 - rate) + (0 if grouped else change / 2)
    rate, otherwise = max(rate, 0.0), max(rate - change, 0.0)
    fall, rise = (
        min(rules.tolerance, max((1 - rules.ratio) * each / span, 1e-6))
        if rules.ratio
        else rules.tolerance
        for each in (otherwise, rate)
    )
    return (-fall, rise) if rarer else (
        -rise,
        fall,
    ), rate / otherwise if otherwise > 1e-12 else None
