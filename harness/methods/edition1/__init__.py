"""Edition 1's prompts and readers. Frozen: a change here would void every recording of it."""
