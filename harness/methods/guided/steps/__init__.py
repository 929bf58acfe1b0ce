"""The steps of the guided methods, which load only when one of them runs."""
