"""Who is ranked with whom, in what order, and what can be said of it."""
