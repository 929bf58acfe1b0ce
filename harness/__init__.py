"""An offline-first evaluation harness for causal discovery and the fairness audits built on it."""

__version__ = "0.1.0"
