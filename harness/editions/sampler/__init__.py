"""The average over causal orders and DAGs, by which the guided methods choose their questions.

Editions 2 and 3 share it, so what it computes is frozen. `order-posterior` runs it with no model.
"""
