"""Graphs in and out of files."""
