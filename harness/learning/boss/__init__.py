"""BOSS: a compiled search over causal orders, on continuous, discrete and mixed tables."""
