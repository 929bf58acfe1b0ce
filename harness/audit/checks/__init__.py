"""What must hold before a table is cleared, and what must be shown before it is accused."""
