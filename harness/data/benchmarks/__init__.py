"""Benchmark folders, and the samples drawn from them."""
