"""NOTEARS and DAGMA, with the optimiser and the arithmetic that they need."""
