"""Bring each layout of a table to one: a row for each player and round, with both moves."""
