"""The static site: what each page shows, and the templates that show it."""
