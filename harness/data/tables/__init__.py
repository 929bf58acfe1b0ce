"""Read a table as people save it, and turn it into numbers and state codes."""
