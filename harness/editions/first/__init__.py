"""Edition 1: answers in prose, with no tags. Frozen."""
