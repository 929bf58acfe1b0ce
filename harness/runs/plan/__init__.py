"""Which cells to run."""
