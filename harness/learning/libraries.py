"""Searches through causal-learn, gcastle, dagma and flopsearch, at their standard settings."""

from __future__ import annotations

import importlib
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import numpy as np

from harness.errors import InputError
from harness.learning.arrays import Floats, Pattern, standardised, whole_numbers


def pc(data: Floats, discrete: bool, alpha: float = 0.05, depth: int | None = None) -> Pattern:
    with _library("causallearn.search.ConstraintBased.PC") as module:
        values, test = (data, "chisq") if discrete else (standardised(data), "fisherz")
        found = module.pc(values, alpha, test, show_progress=False, max_k=depth)
    return _pattern(found.G.graph)


def ges(data: Floats, discrete: bool) -> Pattern:
    with _library("causallearn.search.ScoreBased.GES") as module:
        if not discrete:
            return _pattern(module.ges(standardised(data), "local_score_BIC")["G"].graph)
        if data.shape[1] != 2:
            return _pattern(module.ges(data, "local_score_BDeu")["G"].graph)
        # Its prior over graphs is not a number for two columns. A constant third makes it even.
        padded = np.column_stack([data, np.zeros(len(data))])
        pair = _pattern(module.ges(padded, "local_score_BDeu")["G"].graph)[:2, :2]
        return pair | pair.T


def notears(data: Floats, penalty: float = 0.1) -> Floats:
    with _library("castle.algorithms.gradient.notears.linear") as module:
        learner = module.Notears(lambda1=float(penalty))
        learner.learn(np.array(data, dtype=float))
    return np.array(learner.weight_causal_matrix)


def dagma(data: Floats, penalty: float = 0.03) -> Floats:
    with _library("dagma.linear") as module:
        progress_bar = module.tqdm
        module.tqdm = lambda total: progress_bar(total=total, disable=True)
        try:
            # `fit` writes into the data and into `s`, whose default would carry over to later fits.
            return module.DagmaLinear("l2").fit(
                np.array(data, dtype=float), penalty, w_threshold=0, s=[1.0, 0.9, 0.8, 0.7, 0.6]
            )
        finally:
            module.tqdm = progress_bar


def flop(data: Floats, penalty: float = 2.0, restarts: int = 0) -> Pattern:
    """It lets rounding choose among equal orders, so it is given numbers that sum exactly."""
    import flopsearch

    values = np.ascontiguousarray(whole_numbers(data))
    return flopsearch.flop(values, float(penalty), restarts=restarts) != 0


def flop_repeats(restarts: int) -> bool:
    """It takes no seed. Its restarts are random and, from version 0.3, so is its first climb."""
    return not restarts and version("flopsearch").startswith(("0.1.", "0.2."))


def lingam(data: Floats) -> Floats:
    """The weight of each edge from row to column, for standardised data."""
    # Discrete columns tie exactly, and each processor's rounding would pick another winner.
    nudged = data + 1e-6 * np.random.RandomState(0).uniform(-1, 1, data.shape)
    with _library("causallearn.search.FCMBased.lingam") as module:
        return module.DirectLiNGAM().fit(nudged).adjacency_matrix_.T


def _pattern(endpoints: Any) -> Pattern:
    """causal-learn has -1 at [i, j] where the edge between i and j has no arrowhead at i."""
    return np.asarray(endpoints) == -1


@contextmanager
def _library(name: str) -> Iterator[Any]:
    """A library's module, kept from warning, logging or (gcastle) setting up the root logger."""
    root, placeholder = logging.getLogger(), logging.NullHandler()
    # `logging.basicConfig` leaves a logger alone if it has a handler.
    root.addHandler(placeholder)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                module = importlib.import_module(name)
            except ImportError as error:
                raise InputError(
                    f"The library engine needs {error.name or name}, which is not installed; run "
                    "`pip install 'causal-harness[library]'`, or use "
                    '`engine="fast"`.'
                ) from error
            yield module
    finally:
        root.removeHandler(placeholder)
