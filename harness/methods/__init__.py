"""Causal discovery methods: functions from a `Problem` and a `Provider` to a `Graph`."""

from harness.methods.bank import pair_odds
from harness.methods.guided.prior_search import search_with_prior
from harness.methods.loading import list_methods, load_method
from harness.methods.registry import Method, method

__all__ = ["Method", "list_methods", "load_method", "method", "pair_odds", "search_with_prior"]
