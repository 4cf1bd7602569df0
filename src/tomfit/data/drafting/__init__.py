"""Draft a config from the look of a table."""
