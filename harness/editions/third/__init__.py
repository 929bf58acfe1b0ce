"""Edition 3: answers in JSON, under a schema. Frozen."""
