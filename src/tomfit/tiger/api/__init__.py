"""The Tiger Task's functions for notebooks."""
