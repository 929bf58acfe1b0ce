"""Where a run's replies come from, what they would cost, and which are unused."""
