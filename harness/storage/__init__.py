"""Atomic writes, locations, safe names and format versions."""
