"""The Tiger Task. `tomfit.fit` and `tomfit.predict` take it as `game="tiger"`."""

from tomfit.tiger.api.believing import beliefs
from tomfit.tiger.api.simulating import simulate
from tomfit.tiger.api.solving import solve

__all__ = ["beliefs", "simulate", "solve"]
