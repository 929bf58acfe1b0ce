"""PC: its independence tests, its search for the skeleton, and its orientation rules."""
