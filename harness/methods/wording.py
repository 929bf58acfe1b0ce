"""Endings for a method's own prompt, which ask for a reply that `methods.replies` can read."""

from harness.editions.second.edition import EDGES_FORMAT, NAME_LIST_FORMAT, ORDER_FORMAT

__all__ = ["EDGES_FORMAT", "NAME_LIST_FORMAT", "ORDER_FORMAT"]
