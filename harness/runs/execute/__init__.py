"""Run cells, here or on a cluster, and turn them into records."""
