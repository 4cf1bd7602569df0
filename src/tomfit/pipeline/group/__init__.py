"""From a table of evidence to the tables of group inference."""
