"""Regressions whose outcome is not observed: a family of models, or a model's parameters."""
