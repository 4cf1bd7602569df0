"""The Tiger Task in a notebook. `tomfit.fit` and `tomfit.predict` take it as `game="tiger"`."""

from tomfit.api.solving import solve
from tomfit.api.tiger_beliefs import beliefs
from tomfit.api.tiger_pairs import simulate

__all__ = ["beliefs", "simulate", "solve"]
