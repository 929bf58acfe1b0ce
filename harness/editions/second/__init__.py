"""Edition 2: answers in prose, between tags. Frozen."""
