"""Flags that several commands share, in groups, and what they stand for."""
