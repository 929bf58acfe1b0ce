"""Cassettes: store each reply, and play it back."""
