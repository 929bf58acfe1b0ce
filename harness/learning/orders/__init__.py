"""Averaging over DAGs by sampling causal orders, with or without advice."""
