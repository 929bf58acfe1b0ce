"""From a model's log-odds about pairs to a prior for the search."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from harness.errors import InputError, unknown_name
from harness.learning.arrays import Floats

STRENGTH = 0.5
"""The prior log-odds of one deviation in the answers. Stored submissions depend on it."""


def as_matrix(log_odds: pd.DataFrame, names: Sequence[str]) -> Floats:
    """In the order of `names`, with NaN for a pair that is left out."""
    if not isinstance(log_odds, pd.DataFrame):
        raise InputError(
            f"log_odds cannot be a {type(log_odds).__name__}; give a DataFrame with causes as its "
            "rows and effects as its columns, as pair_odds does."
        )
    for labels in (log_odds.index, log_odds.columns):
        for name in (name for name in labels if name not in names):
            raise unknown_name("variable", str(name), names)
        if labels.has_duplicates:
            raise InputError(f"log_odds has {labels[labels.duplicated()][0]!r} twice; keep one.")
    try:
        odds = np.array(log_odds.reindex(index=names, columns=names).astype(float))
    except (TypeError, ValueError):
        raise InputError("log_odds must hold numbers, with NaN where nothing is known.") from None
    np.fill_diagonal(odds, np.nan)
    if np.isinf(odds).any():
        raise InputError("log_odds must be finite; state a certainty in problem.knowledge.")
    return odds


def standardised(odds: Floats) -> Floats:
    """At a mean of 0 and a deviation of 1, as a model's offset and scale mean little.

    An unknown pair gets the mean.
    """
    known = odds[~np.isnan(odds)]
    if not known.size or known.min() == known.max():
        return np.zeros_like(odds)
    return np.nan_to_num((odds - known.mean()) / known.std()).round(6)


def leaning_from(odds: Floats) -> Floats:
    """What to add to each edge's prior log-odds. It keeps the expected number of edges."""
    leaning = STRENGTH * standardised(odds)
    pairs = leaning[~np.eye(len(leaning), dtype=bool)]
    return (leaning - np.log(np.exp(pairs).mean())).round(6) if pairs.size else leaning
