"""The rules that belong to no analysis."""
