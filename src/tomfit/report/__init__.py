"""Draws the tables. It computes no statistics."""
