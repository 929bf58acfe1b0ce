"""Methods that weigh a model's advice against the data."""
