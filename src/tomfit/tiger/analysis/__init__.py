"""The analysis of Kumar et al. for the Tiger Task: tables in, tables out."""
