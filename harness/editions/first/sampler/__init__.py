"""Edition 1's search, by which `got-cd-fair` chose its questions. Frozen."""
