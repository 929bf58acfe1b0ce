"""From a table to the rows that one protected attribute is audited on."""
