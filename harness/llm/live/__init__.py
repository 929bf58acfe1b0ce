"""Reach a model's service: the client, its faults and the budget."""
